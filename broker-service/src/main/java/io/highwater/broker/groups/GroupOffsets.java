package io.highwater.broker.groups;

import io.highwater.broker.coordinator.CoordinatorContext;
import io.highwater.metadata.PartitionId;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One group's offsets, committed and pending, with their records. Of two commits to a partition the later wins, even
 * if the earlier one's transaction ends last: so whatever takes effect removes the pending offsets from before it.
 */
final class GroupOffsets {
    /** The objects of one offset, which is also more than its record needs beside the two texts. */
    private static final int ENTRY_BYTES = 160;

    private final CoordinatorContext context;
    private final GroupMemory memory;
    private final String groupId;
    private final long groupIdBytes;
    private final Map<PartitionId, CommittedOffset> committed = new HashMap<>();
    private final Map<PartitionId, List<Pending>> pending = new HashMap<>();
    private long sizeBytes;

    /** @param rank higher for one that was staged later */
    private record Pending(long producerId, long rank, CommittedOffset offset) {}

    GroupOffsets(CoordinatorContext context, GroupMemory memory, String groupId) {
        this.context = context;
        this.memory = memory;
        this.groupId = groupId;
        groupIdBytes = groupId.getBytes(StandardCharsets.UTF_8).length;
    }

    Map<PartitionId, CommittedOffset> committed() {
        return Collections.unmodifiableMap(committed);
    }

    boolean isPending(PartitionId partition) {
        return pending.containsKey(partition);
    }

    boolean isEmpty() {
        return committed.isEmpty() && pending.isEmpty();
    }

    long sizeBytes() {
        return sizeBytes;
    }

    /** What the offset would add. A pending one counts in full, since it is held beside the committed one. */
    long growthBytes(PartitionId partition, CommittedOffset offset, boolean staged) {
        return sizeOf(offset) - (staged ? 0 : sizeOf(committed.get(partition)));
    }

    void commit(PartitionId partition, CommittedOffset offset) {
        dropPending(partition, any -> true);
        store(partition, offset);
    }

    void stage(PartitionId partition, long producerId, CommittedOffset offset) {
        long rank =
                1 + pendingOf(partition).stream().mapToLong(Pending::rank).max().orElse(0);
        replayPending(partition, producerId, rank, offset);
        context.write(
                GroupRecords.pendingKey(groupId, partition, producerId),
                offset.fields().number(rank).toBytes());
    }

    /** Ends a producer's transaction. */
    void settle(long producerId, boolean commit) {
        for (PartitionId partition : List.copyOf(pending.keySet())) {
            for (Pending own : List.copyOf(pendingOf(partition))) {
                if (own.producerId() == producerId) {
                    dropPending(partition, other -> commit ? other.rank() <= own.rank() : other.equals(own));
                    if (commit) {
                        store(partition, own.offset());
                    }
                }
            }
        }
    }

    /** Lets the broker's retention count from this time, for the offsets that were committed before it. */
    void renew(long wallMillis) {
        Map.copyOf(committed).forEach((partition, offset) -> {
            if (offset.retentionMillis() < 0 && offset.commitMillis() < wallMillis) {
                store(partition, offset.renewedAt(wallMillis));
            }
        });
    }

    List<Long> pendingProducers() {
        return pending.values().stream()
                .flatMap(List::stream)
                .map(Pending::producerId)
                .distinct()
                .toList();
    }

    /** Removes the partition's offsets, pending ones too. */
    void delete(PartitionId partition) {
        dropPending(partition, any -> true);
        if (committed.containsKey(partition)) {
            replay(partition, null);
            context.write(GroupRecords.offsetKey(groupId, partition), null);
        }
    }

    void deleteIf(Predicate<PartitionId> doomed) {
        List<PartitionId> all = new ArrayList<>(committed.keySet());
        all.addAll(pending.keySet());
        all.stream().filter(doomed).forEach(this::delete);
    }

    void replay(PartitionId partition, @Nullable CommittedOffset offset) {
        resize(sizeOf(offset)
                - sizeOf(offset == null ? committed.remove(partition) : committed.put(partition, offset)));
    }

    void replayPending(PartitionId partition, long producerId, long rank, @Nullable CommittedOffset offset) {
        List<Pending> kept = new ArrayList<>();
        for (Pending other : pendingOf(partition)) {
            if (other.producerId() == producerId) {
                resize(-sizeOf(other.offset()));
            } else {
                kept.add(other);
            }
        }
        if (offset != null) {
            kept.add(new Pending(producerId, rank, offset));
            resize(sizeOf(offset));
        }
        if (kept.isEmpty()) {
            pending.remove(partition);
        } else {
            pending.put(partition, kept);
        }
    }

    private void store(PartitionId partition, CommittedOffset offset) {
        replay(partition, offset);
        context.write(
                GroupRecords.offsetKey(groupId, partition), offset.fields().toBytes());
    }

    private void dropPending(PartitionId partition, Predicate<Pending> doomed) {
        for (Pending one : pendingOf(partition)) {
            if (doomed.test(one)) {
                replayPending(partition, one.producerId(), 0, null);
                context.write(GroupRecords.pendingKey(groupId, partition, one.producerId()), null);
            }
        }
    }

    /** The list never changes; a change replaces it. */
    private List<Pending> pendingOf(PartitionId partition) {
        return pending.getOrDefault(partition, List.of());
    }

    long sizeOf(@Nullable CommittedOffset offset) {
        if (offset == null) {
            return 0;
        }
        String metadata = offset.metadata();
        return ENTRY_BYTES + groupIdBytes + (metadata.isEmpty() ? 0 : metadata.getBytes(StandardCharsets.UTF_8).length);
    }

    private void resize(long moreBytes) {
        if (moreBytes != 0) {
            sizeBytes += moreBytes;
            memory.add(moreBytes);
        }
    }
}
