package io.highwater.storage;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * The last offset of each key, in a hash table of bounded size. A key of any length is known by 128 bits of its SHA-256
 * under a secret that is new for each table. Nobody can choose keys that collide, or that crowd one part of the table; by
 * chance, a billion records meet a wrong one of a million keys less than once in 10^23 passes.
 */
final class LatestOffsets {
    private static final int SLOT_BYTES = 2 * Long.BYTES + Integer.BYTES;
    private static final int FEWEST_SLOTS = 256;
    private static final int MOST_SLOTS = 1 << 29;

    /** Growing fourfold keeps the old table small beside the new one. */
    private static final int GROWTH_BITS = 2;

    private final long firstOffset;
    private final int maxSlots;
    private final byte[] secret;
    private final MessageDigest sha256;
    private final Consumer<ByteBuffer> keyBytes;
    private int shrunkBits;
    private int keys;
    private long[] digests;

    /** One more than the distance from the first offset; zero in a free slot. */
    private int[] distances;

    LatestOffsets(long firstOffset, long maxBytes, UUID secret) {
        this.firstOffset = firstOffset;
        this.secret = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(secret.getMostSignificantBits())
                .putLong(secret.getLeastSignificantBits())
                .array();
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new LinkageError("This Java runtime lacks SHA-256", e);
        }
        keyBytes = sha256::update;
        maxSlots = (int) Math.max(FEWEST_SLOTS, Math.min(MOST_SLOTS, maxBytes / SLOT_BYTES));
        while (maxSlots >> (shrunkBits + GROWTH_BITS) >= FEWEST_SLOTS) {
            shrunkBits += GROWTH_BITS;
        }
        distances = new int[maxSlots >> shrunkBits];
        digests = new long[2 * distances.length];
    }

    /** Takes the bytes of the key that the next call is about, in any number of pieces. */
    Consumer<ByteBuffer> newKey() {
        sha256.reset();
        sha256.update(secret);
        return keyBytes;
    }

    /** Offsets rise from call to call. Returns false, and notes nothing, if there is no room. */
    boolean note(long offset) {
        if (offset - firstOffset >= Integer.MAX_VALUE) {
            return false;
        }
        if (isCrowded() && shrunkBits > 0) {
            grow();
        }
        ByteBuffer digest = ByteBuffer.wrap(sha256.digest());
        int slot = slotOf(digest.getLong(0), digest.getLong(Long.BYTES));
        if (distances[slot] == 0) {
            if (isCrowded()) {
                return false;
            }
            keys++;
        }
        put(slot, digest.getLong(0), digest.getLong(Long.BYTES), (int) (offset - firstOffset + 1));
        return true;
    }

    /** Whether the key was noted at a later offset. */
    boolean supersedes(long offset) {
        ByteBuffer digest = ByteBuffer.wrap(sha256.digest());
        int distance = distances[slotOf(digest.getLong(0), digest.getLong(Long.BYTES))];
        return distance != 0 && firstOffset + distance - 1 > offset;
    }

    private boolean isCrowded() {
        return keys >= distances.length / 5 * 4;
    }

    /** The slot that has the digest, or else the free one where it belongs. */
    private int slotOf(long high, long low) {
        int slot = (int) (((high >>> Integer.SIZE) * distances.length) >>> Integer.SIZE);
        while (distances[slot] != 0 && (digests[2 * slot] != high || digests[2 * slot + 1] != low)) {
            slot = slot + 1 == distances.length ? 0 : slot + 1;
        }
        return slot;
    }

    private void put(int slot, long high, long low, int distance) {
        digests[2 * slot] = high;
        digests[2 * slot + 1] = low;
        distances[slot] = distance;
    }

    private void grow() {
        long[] oldDigests = digests;
        int[] oldDistances = distances;
        shrunkBits -= GROWTH_BITS;
        distances = new int[maxSlots >> shrunkBits];
        digests = new long[2 * distances.length];
        for (int old = 0; old < oldDistances.length; old++) {
            if (oldDistances[old] != 0) {
                long high = oldDigests[2 * old];
                long low = oldDigests[2 * old + 1];
                put(slotOf(high, low), high, low, oldDistances[old]);
            }
        }
    }
}
