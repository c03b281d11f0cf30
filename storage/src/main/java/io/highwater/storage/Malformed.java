package io.highwater.storage;

import java.nio.BufferUnderflowException;
import java.util.function.Supplier;

/** Stored bytes whose checksum holds, but which no store can have written. They count as damaged, like any bad ones. */
final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Offsets, sizes and positions stay below this, so that their sums do not overflow. */
    static final long LIMIT = 1L << 62;

    private Malformed(String what) {
        super(what);
    }

    static void unless(boolean holds, String what) {
        if (!holds) {
            throw new Malformed(what + " is impossible");
        }
    }

    /** Whether none is negative, absurdly large, or less than the one before it. */
    static boolean rising(long... numbers) {
        long least = 0;
        for (long number : numbers) {
            if (number < least) {
                return false;
            }
            least = number;
        }
        return least < LIMIT;
    }

    /** Runs a reader of a buffer, whose counts may lead it past the end. */
    static <T> T ifShort(Supplier<T> reader) {
        try {
            return reader.get();
        } catch (BufferUnderflowException e) {
            throw new Malformed("a count leads past the end");
        }
    }
}
