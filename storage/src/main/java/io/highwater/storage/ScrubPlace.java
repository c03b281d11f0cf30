package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** How far the scrub has come, and what it has found. Its file is never synced: without it, a new pass begins. */
final class ScrubPlace {
    static final String FILE = "scrub";

    /** The order of a pass. */
    static final Comparator<PartitionId> ORDER =
            Comparator.comparing(PartitionId::topicId).thenComparingInt(PartitionId::index);

    private static final PartitionId FIRST = new PartitionId(new UUID(Long.MIN_VALUE, Long.MIN_VALUE), 0);
    private static final int SPOT_BYTES = 28;
    private static final int FIXED_BYTES = Integer.BYTES + 2 * Long.BYTES + 1 + SPOT_BYTES;

    /** The first bad batch of each log that has one. */
    final Map<PartitionId, Long> flaws = new LinkedHashMap<>();

    /** By the wall clock, since the store's running time is not stored while nothing is written. */
    long passBeganMillis;

    long passEndedMillis;
    boolean passing;
    PartitionId partition = FIRST;
    long offset;

    void beginPass(long wallClockMillis) {
        passBeganMillis = wallClockMillis;
        passing = true;
        moveTo(FIRST);
    }

    void endPass(long wallClockMillis) {
        passEndedMillis = wallClockMillis;
        passing = false;
    }

    void moveTo(PartitionId next) {
        partition = next;
        offset = 0;
    }

    static ScrubPlace read(Disk disk, Path dataDir) throws IOException {
        ScrubPlace place = new ScrubPlace();
        Path path = dataDir.resolve(FILE);
        if (disk.sizeBytes(path) < FIXED_BYTES) {
            return place;
        }
        ByteBuffer in = SmallFiles.read(disk, path);
        if (in.getInt() == crc(in)) {
            place.passBeganMillis = in.getLong();
            place.passEndedMillis = in.getLong();
            place.passing = in.get() != 0;
            place.partition = JournalFormat.getPartition(in);
            place.offset = in.getLong();
            while (in.remaining() >= SPOT_BYTES) {
                place.flaws.put(JournalFormat.getPartition(in), in.getLong());
            }
        }
        return place;
    }

    void write(Disk disk, Path dataDir) throws IOException {
        ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + flaws.size() * SPOT_BYTES);
        out.putInt(0).putLong(passBeganMillis).putLong(passEndedMillis).put((byte) (passing ? 1 : 0));
        putSpot(out, partition, offset);
        flaws.forEach((flawed, badOffset) -> putSpot(out, flawed, badOffset));
        out.putInt(0, crc(out));
        try (DiskFile file = disk.open(dataDir.resolve(FILE), Disk.Access.WRITE)) {
            file.write(out.flip(), 0);
            file.truncate(out.limit());
        }
    }

    private static void putSpot(ByteBuffer out, PartitionId partition, long offset) {
        JournalFormat.putPartition(out, partition);
        out.putLong(offset);
    }

    private static int crc(ByteBuffer bytes) {
        return Checksum.of(0, bytes, Integer.BYTES, bytes.limit() - Integer.BYTES);
    }
}
