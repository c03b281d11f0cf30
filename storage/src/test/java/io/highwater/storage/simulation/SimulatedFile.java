package io.highwater.storage.simulation;

import io.highwater.storage.disk.Disk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A file as the running system sees it, and as the drive holds it. */
final class SimulatedFile implements SimulatedNode {
    private static final int BLOCK = Disk.BLOCK_BYTES;
    private static final int SECTOR = 512;
    private static final byte[] ZEROS = new byte[BLOCK];

    /** Blocks are replaced and never changed, so contents share them. Blocks of zeros are left out. */
    private static final class Content {
        final TreeMap<Long, byte[]> blocks = new TreeMap<>();
        long sizeBytes;

        byte[] block(long index) {
            return blocks.getOrDefault(index, ZEROS);
        }

        void put(long index, byte[] block, long reach) {
            if (Arrays.equals(block, ZEROS)) {
                blocks.remove(index);
            } else {
                blocks.put(index, block);
            }
            sizeBytes = Math.max(sizeBytes, reach);
        }

        void truncate(long size) {
            if (size < sizeBytes) {
                byte[] last = block(size / BLOCK).clone();
                Arrays.fill(last, (int) (size % BLOCK), BLOCK, (byte) 0);
                blocks.tailMap(size / BLOCK).clear();
                put(size / BLOCK, last, 0);
                sizeBytes = size;
            }
        }
    }

    /** A block that was written, or with no block a truncation to the reach. */
    private record Unsynced(long index, byte @Nullable [] block, long reach) {}

    private final Content live = new Content();
    private final Content durable = new Content();
    private final List<Unsynced> unsynced = new ArrayList<>();

    long sizeBytes() {
        return live.sizeBytes;
    }

    void read(ByteBuffer into, long position) {
        for (long at = position; at < live.sizeBytes && into.hasRemaining(); ) {
            int count = (int) Math.min(Math.min(BLOCK - at % BLOCK, into.remaining()), live.sizeBytes - at);
            into.put(live.block(at / BLOCK), (int) (at % BLOCK), count);
            at += count;
        }
    }

    void write(ByteBuffer from, long position, boolean synced) {
        for (long at = position; from.hasRemaining(); ) {
            long index = at / BLOCK;
            int count = (int) Math.min(BLOCK - at % BLOCK, from.remaining());
            byte[] block = live.block(index).clone();
            from.get(block, (int) (at % BLOCK), count);
            at += count;
            live.put(index, block, at);
            if (synced) {
                durable.put(index, block, at);
            } else {
                unsynced.add(new Unsynced(index, block, at));
            }
        }
    }

    void truncate(long sizeBytes) {
        if (sizeBytes < live.sizeBytes) {
            live.truncate(sizeBytes);
            unsynced.add(new Unsynced(0, null, sizeBytes));
        }
    }

    void sync() {
        unsynced.forEach(change -> reachDrive(change, change.block()));
        unsynced.clear();
    }

    private void reachDrive(Unsynced change, byte @Nullable [] block) {
        if (block == null) {
            durable.truncate(change.reach());
        } else {
            durable.put(change.index(), block, change.reach());
        }
    }

    @Override
    public void cutPower(Random random) {
        // Some files lose everything, some nothing, and the rest are mangled block by block.
        double survival = new double[] {0, 0.5, 0.9, 1}[random.nextInt(4)];
        for (Unsynced change : unsynced) {
            if (random.nextDouble() < survival) {
                reachDrive(change, change.block());
            } else if (change.block() != null && survival > 0 && random.nextBoolean()) {
                reachDrive(change, torn(change, random));
            }
        }
        unsynced.clear();
        durable.sizeBytes++;
        durable.truncate(durable.sizeBytes - 1);
        live.blocks.clear();
        live.blocks.putAll(durable.blocks);
        live.sizeBytes = durable.sizeBytes;
    }

    /** Each sector is old, new or noise. */
    private byte[] torn(Unsynced change, Random random) {
        byte[] noise = new byte[BLOCK];
        random.nextBytes(noise);
        byte[][] sources = {durable.block(change.index()), change.block(), noise};
        byte[] block = new byte[BLOCK];
        for (int at = 0; at < BLOCK; at += SECTOR) {
            System.arraycopy(sources[random.nextInt(sources.length)], at, block, at, SECTOR);
        }
        return block;
    }

    void flipBit(long position) {
        for (Content content : List.of(live, durable)) {
            byte[] block = content.block(position / BLOCK).clone();
            block[(int) (position % BLOCK)] ^= 1;
            content.put(position / BLOCK, block, 0);
        }
    }
}
