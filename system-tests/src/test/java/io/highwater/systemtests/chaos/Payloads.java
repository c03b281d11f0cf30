package io.highwater.systemtests.chaos;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Every byte of a value follows from the seed and the record's id, so the history need not keep values. */
record Payloads(long seed) {
    private static final int ID_BYTES = 2 * Integer.BYTES;
    private static final int SMALL_BYTES = 200;
    private static final int LARGE_BYTES = 64 * 1024;
    private static final int ONE_LARGE_IN = 500;

    byte[] valueOf(RecordId id) {
        SplittableRandom random = new SplittableRandom(seed ^ ((long) id.producer() << Integer.SIZE | id.number()));
        int limit = random.nextInt(ONE_LARGE_IN) == 0 ? LARGE_BYTES : SMALL_BYTES;
        byte[] value = new byte[ID_BYTES + random.nextInt(limit)];
        random.nextBytes(value);
        ByteBuffer.wrap(value).putInt(id.producer()).putInt(id.number());
        return value;
    }

    RecordId identify(byte @Nullable [] value) {
        if (value == null || value.length < ID_BYTES) {
            return RecordId.FOREIGN;
        }
        ByteBuffer bytes = ByteBuffer.wrap(value);
        RecordId id = new RecordId(bytes.getInt(), bytes.getInt());
        return Arrays.equals(value, valueOf(id)) ? id : RecordId.FOREIGN;
    }
}
