package io.highwater.benchmarks.records;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.SplittableRandom;

/**
 * Record values of one size: a sequence number, then a slice of a pool that the number selects. Making one costs one
 * copy, and no batch holds the same slice twice, so values compress no better than the pool does.
 */
public final class Payloads {
    /** The size of a value unless a workload chooses another. */
    public static final int SIZE_BYTES = 1024;

    private static final int POOL_BYTES = 4099 * (SIZE_BYTES - Long.BYTES);

    private final byte[] pool;
    private final boolean text;
    private final int fillBytes;
    private final int slices;

    /** Values of random bytes. */
    public Payloads(long seed) {
        this(new byte[POOL_BYTES], false, SIZE_BYTES);
        new SplittableRandom(seed).nextBytes(pool);
    }

    private Payloads(byte[] pool, boolean text, int sizeBytes) {
        if (sizeBytes <= Long.BYTES || sizeBytes > POOL_BYTES) {
            throw new IllegalArgumentException("A value cannot have " + sizeBytes + " bytes");
        }
        this.pool = pool;
        this.text = text;
        fillBytes = sizeBytes - Long.BYTES;
        slices = POOL_BYTES / fillBytes;
    }

    public Payloads withSize(int sizeBytes) {
        return new Payloads(pool, text, sizeBytes);
    }

    /** Values of the same size that are ASCII text: the number in hexadecimal, then letters, digits, + and /. */
    public Payloads asText() {
        return new Payloads(Arrays.copyOf(Base64.getEncoder().encode(pool), POOL_BYTES), true, sizeBytes());
    }

    /** Values of the same size that are cut from lines of JSON, and so compress. */
    public Payloads compressible() {
        return new Payloads(JsonEvents.generate(sequenceOf(pool), POOL_BYTES), text, sizeBytes());
    }

    public int sizeBytes() {
        return Long.BYTES + fillBytes;
    }

    public void fill(long sequence, byte[] value) {
        fill(sequence, ByteBuffer.wrap(value));
    }

    public void fill(long sequence, ByteBuffer into) {
        if (text) {
            into.put(HexFormat.of().toHexDigits((int) sequence).getBytes(StandardCharsets.US_ASCII));
        } else {
            into.putLong(sequence);
        }
        into.put(pool, start(sequence), fillBytes);
    }

    /** Negative if it has none. */
    long numberOf(byte[] value) {
        if (!text) {
            return sequenceOf(value);
        }
        long number = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            number = number << 4 | Character.digit(value[i], 16);
        }
        return number;
    }

    public static long sequenceOf(byte[] value) {
        return ByteBuffer.wrap(value).getLong();
    }

    boolean matches(long sequence, byte[] value) {
        int start = start(sequence);
        return Arrays.equals(value, Long.BYTES, value.length, pool, start, start + fillBytes);
    }

    private int start(long sequence) {
        return (int) (sequence % slices) * fillBytes;
    }
}
