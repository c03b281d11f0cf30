package io.highwater.admin.groups;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A group as operators see it.
 *
 * @param protocol {@code classic} or {@code consumer}, as in the client's {@code group.protocol}
 * @param assignor null while none is chosen
 * @param coordinator a broker's id
 */
record GroupView(
        String groupId,
        String state,
        String protocol,
        @Nullable String assignor,
        int coordinator,
        @Nullable Long lag,
        List<Member> members,
        List<PartitionLag> offsets) {

    static final Comparator<TopicPartition> PARTITION_ORDER =
            Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);

    /** @param instanceId of a static member */
    record Member(
            String memberId, @Nullable String instanceId, String clientId, String host, List<Assigned> assignment) {

        static Member of(MemberDescription member) {
            return new Member(
                    member.consumerId(),
                    member.groupInstanceId().orElse(null),
                    member.clientId(),
                    member.host(),
                    member.assignment().topicPartitions().stream()
                            .sorted(PARTITION_ORDER)
                            .map(partition -> new Assigned(partition.topic(), partition.partition()))
                            .toList());
        }
    }

    record Assigned(String topic, int partition) {}

    /** A row of the list of groups. */
    record Summary(
            String groupId,
            String state,
            String protocol,
            @Nullable Long lag) {}

    static GroupView of(Groups.Description group, List<PartitionLag> offsets) {
        return new GroupView(
                group.id(),
                group.state().name(),
                name(group.type()),
                group.assignor().isEmpty() ? null : group.assignor(),
                group.coordinator(),
                PartitionLag.total(offsets),
                members(group.members()),
                offsets);
    }

    static String name(GroupType type) {
        return type.name().toLowerCase(Locale.ROOT);
    }

    private static List<Member> members(Collection<MemberDescription> members) {
        return members.stream()
                .map(Member::of)
                .sorted(Comparator.comparing(Member::memberId))
                .toList();
    }
}
