package io.highwater.storage;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** CRC-32C that starts from a seed, so that bytes are valid only in the place that they were written for. */
final class Checksum {
    private Checksum() {}

    static CRC32C seeded(long seed) {
        CRC32C crc = new CRC32C();
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            crc.update((int) (seed >>> shift));
        }
        return crc;
    }

    static int of(long seed, ByteBuffer bytes, int at, int length) {
        CRC32C crc = seeded(seed);
        crc.update(bytes.slice(at, length));
        return (int) crc.getValue();
    }
}
