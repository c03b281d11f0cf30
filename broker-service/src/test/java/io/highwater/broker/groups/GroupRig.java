package io.highwater.broker.groups;

import io.highwater.broker.coordinator.CoordinatorRig;
import io.highwater.broker.coordinator.InternalTopic;
import io.highwater.metadata.PartitionId;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A group coordinator in virtual time. */
public class GroupRig extends CoordinatorRig<GroupDirectory> {
    public static final GroupLimits LIMITS = new GroupLimits(
            Duration.ofHours(1).toMillis(), Duration.ofMinutes(10).toMillis(), 4096, 64 << 20);
    public static final Committer OUTSIDER = new Committer("", null, -1, false, true);

    private final GroupMemory memory;

    public GroupRig(GroupProtocol<?>... protocols) {
        this(new GroupMemory(LIMITS.memoryBytes()), protocols);
    }

    public GroupRig(GroupMemory memory, GroupProtocol<?>... protocols) {
        super(InternalTopic.OFFSETS, context -> new GroupDirectory(context, LIMITS, memory, List.of(protocols)));
        this.memory = memory;
    }

    public long memoryBytes() {
        return memory.usedBytes();
    }

    public PartitionId partition(String topic, int index) {
        return new PartitionId(image().topic(topic).id(), index);
    }

    public CompletableFuture<BitSet> commit(String groupId, Committer committer, PartitionId partition, long offset) {
        return commit(groupId, committer, List.of(new OffsetCommit(partition, offset, -1, null, -1)));
    }

    public CompletableFuture<BitSet> commit(String groupId, Committer committer, List<OffsetCommit> commits) {
        return write(groupId, (groups, answer) -> answer.send(groups.offsets().commit(groupId, committer, commits)));
    }

    /** The committed offset, or -1. */
    public CompletableFuture<Long> fetch(String groupId, PartitionId partition) {
        return read(groupId, (groups, answer) -> {
            CommittedOffset committed =
                    groups.offsets().fetch(groupId, null, -1).committed().get(partition);
            answer.send(committed == null ? -1 : committed.offset());
        });
    }

    public List<GroupListing> list() {
        return this.<List<GroupListing>>read("", (groups, answer) -> answer.send(groups.list()))
                .getNow(null);
    }
}
