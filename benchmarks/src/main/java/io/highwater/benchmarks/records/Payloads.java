package io.highwater.benchmarks.records;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Record values of 1 KiB: a sequence number, then a slice of random bytes that the number selects. Making one costs
 * one copy, and no batch holds the same bytes twice, so nothing on the way can compress them.
 */
public final class Payloads {
    public static final int SIZE_BYTES = 1024;

    private static final int FILL_BYTES = SIZE_BYTES - Long.BYTES;
    private static final int SLICES = 4099;

    private final byte[] random = new byte[SLICES * FILL_BYTES];

    public Payloads(long seed) {
        new SplittableRandom(seed).nextBytes(random);
    }

    public void fill(long sequence, byte[] value) {
        ByteBuffer.wrap(value).putLong(sequence).put(random, start(sequence), FILL_BYTES);
    }

    public static long sequenceOf(byte[] value) {
        return ByteBuffer.wrap(value).getLong();
    }

    boolean matches(long sequence, byte[] value) {
        int start = start(sequence);
        return Arrays.equals(value, Long.BYTES, SIZE_BYTES, random, start, start + FILL_BYTES);
    }

    private static int start(long sequence) {
        return (int) (sequence % SLICES) * FILL_BYTES;
    }
}
