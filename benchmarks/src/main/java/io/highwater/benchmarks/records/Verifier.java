package io.highwater.benchmarks.records;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Checks that a topic holds every acknowledged record once, unchanged and in its partition's order, and no other. */
public final class Verifier {
    private final Payloads payloads;
    private final long[] acknowledged;
    private final BitSet seen = new BitSet();
    private final long[][] lastSequences;
    private final boolean retriesAllowed;

    /** The acknowledged records are those numbered from 0 to {@code acknowledged - 1}. */
    public static Verifier exactlyOnce(Payloads payloads, long acknowledged, int partitions) {
        return exactlyOnce(payloads, new long[] {acknowledged}, partitions);
    }

    /** For n producers, each with its own count and order. Producer p numbers its records p, p + n, p + 2n and so on. */
    public static Verifier exactlyOnce(Payloads payloads, long[] acknowledged, int partitions) {
        return new Verifier(payloads, acknowledged.clone(), partitions, false);
    }

    /** Accepts the copies and the changes of order that retries cause without idempotence. */
    public static Verifier allowingRetries(Payloads payloads, long acknowledged, int partitions) {
        return new Verifier(payloads, new long[] {acknowledged}, partitions, true);
    }

    private Verifier(Payloads payloads, long[] acknowledged, int partitions, boolean retriesAllowed) {
        this.retriesAllowed = retriesAllowed;
        this.payloads = payloads;
        this.acknowledged = acknowledged;
        lastSequences = new long[acknowledged.length][partitions];
    }

    /** Takes each partition's records in the order of their offsets. */
    public void accept(int partition, long offset, byte @Nullable [] value) {
        note(partition, offset, value);
    }

    /** The same, and checks the key. */
    public void accept(int partition, long offset, byte @Nullable [] value, byte @Nullable [] key, Keys keys) {
        if (!Arrays.equals(key, keys.of(note(partition, offset, value)))) {
            throw violation(partition, offset, "has the wrong key");
        }
    }

    public int lost() {
        return Math.toIntExact(total() - seen.cardinality());
    }

    /** Called once every partition has been read to its end. */
    public void finish() {
        int lost = lost();
        if (lost > 0) {
            throw new Violation(
                    lost + " of " + total() + " acknowledged records are lost, the first being number " + firstLost(0));
        }
    }

    /** In place of {@link #finish}, where retention or compaction may have removed the records below this number. */
    public void finishFrom(long number) {
        int first = firstLost(Math.toIntExact(Math.max(0, number)));
        if (first >= 0) {
            throw new Violation("Record number " + first + " is lost, though it is among the newest");
        }
    }

    private int firstLost(int from) {
        long end = Arrays.stream(acknowledged).max().orElseThrow() * acknowledged.length;
        for (int number = seen.nextClearBit(from); number < end; number = seen.nextClearBit(number + 1)) {
            if (wasSent(number)) {
                return number;
            }
        }
        return -1;
    }

    private long note(int partition, long offset, byte @Nullable [] value) {
        if (value == null || value.length != payloads.sizeBytes()) {
            throw violation(partition, offset, "has the wrong size");
        }
        long sequence = payloads.numberOf(value);
        if (!wasSent(sequence)) {
            throw violation(partition, offset, "was never sent");
        }
        if (!payloads.matches(sequence, value)) {
            throw violation(partition, offset, "was changed");
        }
        int number = Math.toIntExact(sequence);
        long[] last = lastSequences[number % acknowledged.length];
        if (!retriesAllowed && seen.get(number)) {
            throw violation(partition, offset, "is a second copy of number " + sequence);
        }
        if (!retriesAllowed && sequence < last[partition]) {
            throw violation(partition, offset, "is out of order");
        }
        seen.set(number);
        last[partition] = sequence;
        return sequence;
    }

    private boolean wasSent(long number) {
        return number >= 0 && number / acknowledged.length < acknowledged[(int) (number % acknowledged.length)];
    }

    private long total() {
        return Arrays.stream(acknowledged).sum();
    }

    private static Violation violation(int partition, long offset, String what) {
        return new Violation("The record at offset " + offset + " of partition " + partition + " " + what);
    }

    /** The system under test broke its promise, so its figures mean nothing. */
    public static final class Violation extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Violation(String message) {
            super(message);
        }
    }
}
