package io.highwater.systemtests.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.membership.Team.Member;
import io.highwater.systemtests.support.Eventually;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each test waits for a session to end, which under the consumer protocol only the broker can shorten. */
@Tag("long")
@HighwaterTest(shared = false, settings = "highwater.groups.sessions.consumer-timeout=6s")
class MemberCrashIT {
    private static final int SESSION_MILLIS = 6000;
    private static final int CRASHED = 42;

    @ParameterizedTest
    @EnumSource
    void theSurvivorProcessesAllThatACrashedMemberHadNotCommitted(Flavour flavour, LocalCluster cluster)
            throws Exception {
        KafkaClients clients = KafkaClients.of(cluster);
        try (Feed feed = new Feed(clients);
                Team team = new Team(clients, feed.name, flavour)) {
            String topic = feed.createTopic("");
            Member survivor = team.join(topic, Map.of());
            team.awaitEachOwns(6, survivor);
            Process victim = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Victim.class.getName(),
                            cluster.bootstrapServers(),
                            flavour.name(),
                            topic)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.INHERIT)
                    .start();
            try {
                team.awaitEachOwns(3, survivor);
                feed.send(topic);
                assertThat(victim.waitFor()).isEqualTo(CRASHED);
            } finally {
                victim.destroyForcibly();
            }
            feed.send(topic);

            team.awaitEachOwns(6, survivor);
            team.awaitProcessed(feed.sent);
            assertThat(team.processed).doesNotHaveDuplicates();
        }
    }

    /** Dies with the first records that it gets, without a word to the broker. */
    static final class Victim {
        private Victim() {}

        public static void main(String[] args) {
            Flavour flavour = Flavour.valueOf(args[1]);
            Map<String, Object> settings = flavour.memberOf(args[2]);
            if (flavour != Flavour.CONSUMER) {
                settings.put("session.timeout.ms", SESSION_MILLIS);
            }
            try (var consumer = new KafkaClients(args[0]).consumer(settings)) {
                consumer.subscribe(List.of(args[2]));
                if (!consumer.poll(Eventually.LIMIT).isEmpty()) {
                    Runtime.getRuntime().halt(CRASHED);
                }
            }
        }
    }
}
