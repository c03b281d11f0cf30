package io.highwater.benchmarks.records;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Checks that a topic holds every acknowledged record once, unchanged and in its partition's order, and no other. */
public final class Verifier {
    private final Payloads payloads;
    private final int acknowledged;
    private final BitSet seen;
    private final long[] lastSequences;
    private final boolean retriesAllowed;

    /** The acknowledged records are those numbered from 0 to {@code acknowledged - 1}. */
    public static Verifier exactlyOnce(Payloads payloads, long acknowledged, int partitions) {
        return new Verifier(payloads, acknowledged, partitions, false);
    }

    /** Accepts the copies and the changes of order that retries cause without idempotence. */
    public static Verifier allowingRetries(Payloads payloads, long acknowledged, int partitions) {
        return new Verifier(payloads, acknowledged, partitions, true);
    }

    private Verifier(Payloads payloads, long acknowledged, int partitions, boolean retriesAllowed) {
        this.retriesAllowed = retriesAllowed;
        this.payloads = payloads;
        this.acknowledged = Math.toIntExact(acknowledged);
        seen = new BitSet(this.acknowledged);
        lastSequences = new long[partitions];
    }

    /** Takes each partition's records in the order of their offsets. */
    public void accept(int partition, long offset, byte @Nullable [] value) {
        if (value == null || value.length != Payloads.SIZE_BYTES) {
            throw violation(partition, offset, "has the wrong size");
        }
        long sequence = payloads.numberOf(value);
        if (sequence < 0 || sequence >= acknowledged) {
            throw violation(partition, offset, "was never sent");
        }
        if (!payloads.matches(sequence, value)) {
            throw violation(partition, offset, "was changed");
        }
        if (!retriesAllowed && seen.get((int) sequence)) {
            throw violation(partition, offset, "is a second copy of number " + sequence);
        }
        if (!retriesAllowed && sequence < lastSequences[partition]) {
            throw violation(partition, offset, "is out of order");
        }
        seen.set((int) sequence);
        lastSequences[partition] = sequence;
    }

    public int lost() {
        return acknowledged - seen.cardinality();
    }

    /** Called once every partition has been read to its end. */
    public void finish() {
        int lost = lost();
        if (lost > 0) {
            throw new Violation(lost + " of " + acknowledged + " acknowledged records are lost, the first being number "
                    + seen.nextClearBit(0));
        }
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
