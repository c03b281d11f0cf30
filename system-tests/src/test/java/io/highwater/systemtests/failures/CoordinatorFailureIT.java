package io.highwater.systemtests.failures;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.IsrWatch;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
@HighwaterTest
class CoordinatorFailureIT {
    private static final int PARTITIONS = 4;

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void killingTheCoordinatorUnderLoadKeepsMembersAndOffsets(String protocol, LocalCluster cluster) throws Exception {
        KafkaClients clients = KafkaClients.of(cluster);
        String topic = Rest.of(cluster).createTopic("coordinator", PARTITIONS);
        String group = topic;
        try (Admin admin = clients.admin();
                GroupMember one = new GroupMember(clients, group, protocol, topic);
                GroupMember two = new GroupMember(clients, group, protocol, topic);
                Load load = new Load(clients, topic, Map.of())) {
            List<GroupMember> members = List.of(one, two);
            eventually(() -> {
                assertThat(members)
                        .allSatisfy(member -> assertThat(member.assigned).hasSize(PARTITIONS / 2));
                assertThat(describe(admin, group).groupState()).isEqualTo(GroupState.STABLE);
            });
            IsrWatch.of(cluster, "__consumer_offsets").awaitIsr(List.of(1, 2, 3));
            awaitCommits(members);
            ConsumerGroupDescription before = describe(admin, group);
            members.forEach(member -> member.revocations.set(0));
            members.forEach(GroupMember::takeLongestPause);

            cluster.broker(before.coordinator().id()).kill();
            Map<TopicPartition, Long> acknowledged = acknowledged(members);
            Map<TopicPartition, OffsetAndMetadata> stored = admin.listConsumerGroupOffsets(group)
                    .partitionsToOffsetAndMetadata()
                    .get();
            awaitCommits(members);
            load.awaitProgress();

            assertThat(acknowledged)
                    .hasSize(PARTITIONS)
                    .allSatisfy((partition, offset) ->
                            assertThat(stored.get(partition).offset()).isGreaterThanOrEqualTo(offset));
            assertThat(memberIds(describe(admin, group))).containsExactlyInAnyOrderElementsOf(memberIds(before));
            for (GroupMember member : members) {
                assertThat(member.failures).isEmpty();
                assertThat(member.revocations).hasValue(0);
                System.out.printf(
                        "A %s member's longest pause between commits: %d ms%n",
                        protocol, member.takeLongestPause().toMillis());
            }
        }
    }

    /** Waits until every partition has a newer commit. */
    private static void awaitCommits(List<GroupMember> members) {
        Map<TopicPartition, Long> before = acknowledged(members);
        eventually(() -> assertThat(acknowledged(members))
                .hasSize(PARTITIONS)
                .allSatisfy(
                        (partition, offset) -> assertThat(offset).isGreaterThan(before.getOrDefault(partition, 0L))));
    }

    private static Map<TopicPartition, Long> acknowledged(List<GroupMember> members) {
        Map<TopicPartition, Long> all = new HashMap<>();
        for (GroupMember member : members) {
            member.assigned.stream()
                    .filter(member.committed::containsKey)
                    .forEach(partition -> all.put(partition, member.committed.get(partition)));
        }
        return all;
    }

    private static ConsumerGroupDescription describe(Admin admin, String group) throws Exception {
        return admin.describeConsumerGroups(List.of(group)).all().get().get(group);
    }

    private static List<String> memberIds(ConsumerGroupDescription group) {
        return group.members().stream().map(MemberDescription::consumerId).toList();
    }
}
