package io.highwater.broker.groups;

import io.highwater.broker.coordinator.CoordinatorContext;
import io.highwater.broker.coordinator.FieldReader;
import io.highwater.broker.coordinator.FieldWriter;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * For each transactional producer, the groups in which it has offsets pending, and the last of its transactions that
 * ended here. That number is what tells a delayed commit or a repeated marker from one of the open transaction.
 */
final class SettledTransactions {
    private static final long REMEMBER_MILLIS = 24 * 60 * 60 * 1000L;
    private static final int ENTRY_BYTES = 96;

    private final CoordinatorContext context;
    private final GroupMemory memory;
    private final Map<Long, Settled> last = new HashMap<>();
    private final Map<Long, Staged> stagedIn = new HashMap<>();

    private record Staged(Stager stager, Set<String> groupIds) {}

    private record Settled(long number, long wallMillis) {}

    SettledTransactions(CoordinatorContext context, GroupMemory memory) {
        this.context = context;
        this.memory = memory;
    }

    boolean includes(long producerId, long number) {
        return number >= 0 && number <= lastNumber(producerId);
    }

    long lastNumber(long producerId) {
        Settled settled = last.get(producerId);
        return settled == null ? -1 : settled.number();
    }

    /** Whether a later transaction has offsets pending. It tells a late marker even if the last one has been forgotten. */
    boolean isOvertaken(long producerId, long number) {
        Stager open = open(producerId);
        return open != null && number >= 0 && number < open.number();
    }

    /** The producer's transaction that has offsets pending here. */
    @Nullable
    Stager open(long producerId) {
        Staged staged = stagedIn.get(producerId);
        return staged == null ? null : staged.stager();
    }

    void staged(Stager stager, String groupId) {
        stagedIn.computeIfAbsent(stager.producerId(), any -> new Staged(stager, new LinkedHashSet<>()))
                .groupIds()
                .add(groupId);
    }

    /** The groups that may hold offsets of the producer's open transaction, which is now ending. */
    Set<String> takeGroups(long producerId) {
        Staged staged = stagedIn.remove(producerId);
        return staged == null ? Set.of() : staged.groupIds();
    }

    void add(long producerId, long number) {
        long wallMillis = context.wallMillis();
        set(producerId, new Settled(number, wallMillis));
        context.write(
                GroupRecords.settledKey(producerId),
                new FieldWriter().number(number).number(wallMillis).toBytes());
    }

    void replay(long producerId, @Nullable FieldReader value) {
        set(producerId, value == null ? null : new Settled(value.number(), value.number()));
    }

    void expire() {
        long wallMillis = context.wallMillis();
        List<Long> old = last.entrySet().stream()
                .filter(entry -> wallMillis - entry.getValue().wallMillis() >= REMEMBER_MILLIS)
                .map(Map.Entry::getKey)
                .filter(producerId -> !stagedIn.containsKey(producerId))
                .toList();
        for (long producerId : old) {
            set(producerId, null);
            context.write(GroupRecords.settledKey(producerId), null);
            context.allowSplit();
        }
    }

    void forgetAll() {
        memory.add((long) -ENTRY_BYTES * last.size());
        last.clear();
    }

    private void set(long producerId, @Nullable Settled settled) {
        int before = last.size();
        last.compute(producerId, (id, old) -> settled);
        memory.add((long) ENTRY_BYTES * (last.size() - before));
    }
}
