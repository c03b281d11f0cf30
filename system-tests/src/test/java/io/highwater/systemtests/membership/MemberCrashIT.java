package io.highwater.systemtests.membership;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.membership.Team.Member;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.testkit.ClusterOptions;
import io.highwater.testkit.HighwaterExtension;
import io.highwater.testkit.LocalCluster;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each test waits for a session to end, which under the consumer protocol only the broker can shorten. */
@Tag("long")
class MemberCrashIT {
    private static final int SESSION_MILLIS = 6000;

    @RegisterExtension
    static final HighwaterExtension CLUSTER = HighwaterExtension.forClass(
            ClusterOptions.defaults().set("highwater.groups.sessions.consumer-timeout", SESSION_MILLIS + "ms"));

    @ParameterizedTest
    @EnumSource
    void theSurvivorProcessesAllThatACrashedMemberHadNotCommitted(Flavour flavour, LocalCluster cluster)
            throws Exception {
        KafkaClients clients = KafkaClients.of(cluster);
        try (Feed feed = new Feed(clients);
                Team team = new Team(clients, feed.name, flavour)) {
            String topic = feed.createTopic("");
            Member survivor = team.join(topic, Map.of());
            Member victim = team.join(
                    topic, flavour == Flavour.CONSUMER ? Map.of() : Map.of("session.timeout.ms", SESSION_MILLIS));
            team.awaitEachOwns(3, survivor, victim);
            feed.send(topic);
            team.awaitProcessed(feed.sent);

            victim.crash();
            feed.send(topic);

            team.awaitEachOwns(6, survivor);
            team.awaitProcessed(feed.sent);
            eventually(() -> assertThat(team.processed).hasSize(feed.sent.size() + 30));
        }
    }
}
