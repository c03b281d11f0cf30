package io.highwater.systemtests.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** Virtual time and the only source of chance. Events run one at a time, by time and then in the order of scheduling. */
final class Scheduler {
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final List<Runnable> blocked = new ArrayList<>();
    private final SplittableRandom random;
    private long nowMillis;
    private long scheduled;

    private record Event(long millis, long sequence, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return millis != other.millis ? Long.compare(millis, other.millis) : Long.compare(sequence, other.sequence);
        }
    }

    Scheduler(long seed) {
        random = new SplittableRandom(seed);
    }

    long nowMillis() {
        return nowMillis;
    }

    long eventCount() {
        return scheduled;
    }

    void after(long delayMillis, Runnable action) {
        events.add(new Event(nowMillis + Math.max(delayMillis, 0), scheduled++, action));
    }

    /** Runs the action periodically, for as long as it returns true. */
    void repeat(long periodMillis, BooleanSupplier action) {
        after(periodMillis, () -> {
            if (action.getAsBoolean()) {
                repeat(periodMillis, action);
            }
        });
    }

    /** Parks the action until some fault ends. */
    void whenUnblocked(Runnable action) {
        blocked.add(action);
    }

    void unblock() {
        blocked.forEach(action -> after(between(0, 2), action));
        blocked.clear();
    }

    /** Stops right after the event that makes the condition true, and says whether there was one in time. */
    boolean runUntil(BooleanSupplier condition, long limitMillis) {
        long deadlineMillis = nowMillis + limitMillis;
        while (!condition.getAsBoolean()) {
            if (events.isEmpty() || events.element().millis() > deadlineMillis) {
                nowMillis = deadlineMillis;
                return false;
            }
            Event event = events.remove();
            nowMillis = event.millis();
            event.action().run();
        }
        return true;
    }

    void runFor(long millis) {
        runUntil(() -> false, millis);
    }

    /** Both bounds are included. */
    int between(int lowest, int highest) {
        return random.nextInt(lowest, highest + 1);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    long nextLong() {
        return random.nextLong();
    }

    UUID nextId() {
        return new UUID(nextLong(), nextLong());
    }
}
