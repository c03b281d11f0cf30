package io.highwater.systemtests.membership;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.systemtests.membership.Team.Member;
import io.highwater.systemtests.support.Eventually;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@HighwaterTest
class MembershipIT {
    private KafkaClients clients;
    private Feed feed;
    private String topic;

    @BeforeEach
    void createTopic(LocalCluster cluster) throws Exception {
        clients = KafkaClients.of(cluster);
        feed = new Feed(clients);
        topic = feed.createTopic("-a");
    }

    @AfterEach
    void closeClients() {
        feed.close();
    }

    @ParameterizedTest
    @EnumSource
    void everyRecordIsProcessedOnceWhileMembersJoinAndLeave(Flavour flavour) {
        try (Team team = new Team(clients, feed.name, flavour)) {
            Member first = team.join(topic, Map.of());
            team.awaitEachOwns(6, first);
            feed.send(topic);

            Member second = team.join(topic, Map.of());
            Member third = team.join(topic, Map.of());
            feed.send(topic);
            team.awaitEachOwns(2, first, second, third);
            if (flavour != Flavour.EAGER) {
                assertThat(first.partitionsGivenUp).hasValue(4);
            }
            eventually(() -> assertDescribed(flavour, first, second, third));

            first.leave();
            feed.send(topic);
            team.awaitEachOwns(3, second, third);
            team.awaitProcessed(feed.sent);
            assertThat(team.processed).doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"EAGER", "CONSUMER"})
    void aStaticMemberRestartsWithoutTheOthersNoticingUntilAToolRemovesIt(Flavour flavour) throws Exception {
        try (Team team = new Team(clients, feed.name, flavour)) {
            Member restarting = team.join(topic, Map.of("group.instance.id", "left"));
            Member other = team.join(topic, Map.of("group.instance.id", "right"));
            team.awaitEachOwns(3, restarting, other);
            List<TopicPartition> before = restarting.owned();
            int givenUp = other.partitionsGivenUp.get();

            restarting.leave();
            feed.send(topic);
            Member restarted = team.join(topic, Map.of("group.instance.id", "left"));

            team.awaitProcessed(feed.sent);
            assertThat(restarted.owned()).containsExactlyInAnyOrderElementsOf(before);
            assertThat(other.partitionsGivenUp).hasValue(givenUp);

            restarted.leave();
            var removal = new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove("left")));
            feed.admin.removeMembersFromConsumerGroup(feed.name, removal).all().get();
            team.awaitEachOwns(6, other);
        }
    }

    @Test
    void aPatternFollowsTopicsAsTheyAreCreatedGrownAndDeleted() throws Exception {
        try (Team team = new Team(clients, feed.name, Flavour.CONSUMER)) {
            SubscriptionPattern pattern = new SubscriptionPattern(feed.name + "-[ab]");
            Member member = team.join((consumer, listener) -> consumer.subscribe(pattern, listener), Map.of());
            team.awaitEachOwns(6, member);

            feed.createTopic("-c");
            feed.send(feed.createTopic("-b"));
            team.awaitProcessed(feed.sent);
            feed.admin
                    .createPartitions(Map.of(topic, NewPartitions.increaseTo(8)))
                    .all()
                    .get();
            team.awaitEachOwns(14, member);

            team.commits = false;
            feed.admin.deleteTopics(List.of(topic)).all().get();
            team.awaitEachOwns(6, member);
        }
    }

    @Test
    void aGroupChangesProtocolOnlyWhileItIsEmptyAndKeepsItsOffsets() {
        int consumed = 0;
        for (Flavour flavour : List.of(Flavour.EAGER, Flavour.CONSUMER, Flavour.EAGER)) {
            feed.send(topic);
            try (Team team = new Team(clients, feed.name, flavour)) {
                team.join(topic, Map.of());
                team.awaitProcessed(feed.sent.subList(consumed, feed.sent.size()));
                consumed = feed.sent.size();

                String other = flavour == Flavour.EAGER ? "consumer" : "classic";
                try (var intruder = clients.consumer(Map.of("group.id", feed.name, "group.protocol", other))) {
                    intruder.subscribe(List.of(topic));
                    assertThatThrownBy(() -> intruder.poll(Eventually.LIMIT)).hasMessageContaining("protocol");
                }
            }
        }
    }

    private void assertDescribed(Flavour flavour, Member... members) throws Exception {
        ConsumerGroupDescription group = feed.admin
                .describeConsumerGroups(List.of(feed.name))
                .all()
                .get()
                .get(feed.name);
        assertThat(group.groupState()).isEqualTo(GroupState.STABLE);
        assertThat(group.type()).isEqualTo(flavour == Flavour.CONSUMER ? GroupType.CONSUMER : GroupType.CLASSIC);
        assertThat(group.members()).allMatch(member -> member.host().startsWith("/127."));
        assertThat(group.members())
                .map(member -> member.assignment().topicPartitions())
                .containsExactlyInAnyOrderElementsOf(Stream.of(members)
                        .map(member -> Set.copyOf(member.owned()))
                        .toList());
    }
}
