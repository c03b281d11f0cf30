package io.highwater.broker.coordinator;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.Executor;

/** One coordinator's clock, and the timers that are set on it. */
final class Timers {
    private final NavigableSet<Entry> set = new TreeSet<>(
            Comparator.<Entry>comparingLong(entry -> entry.deadlineMillis).thenComparingLong(entry -> entry.number));
    private long nowMillis;
    private long created;

    long nowMillis() {
        return nowMillis;
    }

    Timer create(Runnable action) {
        return new Entry(action, created++);
    }

    /** Moves the clock, and hands the actions that are due to the runner in order. */
    void advance(long elapsedMillis, Executor runner) {
        nowMillis += elapsedMillis;
        while (!set.isEmpty() && set.first().deadlineMillis <= nowMillis) {
            Entry due = set.first();
            due.cancel();
            runner.execute(due.action);
        }
    }

    void clear() {
        set.clear();
    }

    private final class Entry implements Timer {
        private final Runnable action;
        private final long number;
        private long deadlineMillis;
        private boolean isSet;

        Entry(Runnable action, long number) {
            this.action = action;
            this.number = number;
        }

        @Override
        public void set(long delayMillis) {
            cancel();
            // Never now, or an action that sets its own timer could run for ever.
            deadlineMillis = nowMillis + Math.min(Math.max(1, delayMillis), Long.MAX_VALUE - nowMillis);
            isSet = set.add(this);
        }

        @Override
        public void cancel() {
            if (isSet) {
                set.remove(this);
                isSet = false;
            }
        }

        @Override
        public boolean isSet() {
            return isSet;
        }
    }
}
