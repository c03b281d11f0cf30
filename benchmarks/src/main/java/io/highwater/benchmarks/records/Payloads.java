package io.highwater.benchmarks.records;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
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

    private final boolean text;

    public Payloads(long seed) {
        new SplittableRandom(seed).nextBytes(random);
        text = false;
    }

    private Payloads(byte[] binary) {
        System.arraycopy(Base64.getEncoder().encode(binary), 0, random, 0, random.length);
        text = true;
    }

    /** Values of the same size that are ASCII text: the number in hexadecimal, then letters, digits, + and /. */
    public Payloads asText() {
        return new Payloads(random);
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
        into.put(random, start(sequence), FILL_BYTES);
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
        return Arrays.equals(value, Long.BYTES, SIZE_BYTES, random, start, start + FILL_BYTES);
    }

    private static int start(long sequence) {
        return (int) (sequence % SLICES) * FILL_BYTES;
    }
}
