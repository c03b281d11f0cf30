package io.highwater.fuzz;

import io.highwater.storage.ChecksumAccess;
import io.highwater.storage.disk.Disk;
import io.highwater.storage.disk.DiskFile;
import io.highwater.storage.simulation.SimulatedDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A copy of a directory that steps do harm to. A step's bytes are a file, a place in it (2), and what to put there. */
final class SpoiltDirectory {
    static final int FLIP = 0;
    static final int OVERWRITE = 1;
    static final int ADD = 2;
    static final int SHORTEN = 3;
    static final int LENGTHEN = 4;
    static final int ZERO = 5;
    static final int MISPLACE = 6;
    static final int DELETE = 7;

    /** Makes the file's checksums true afterwards, as if a faulty writer had done it. */
    static final int SEAL = 8;

    private static final int SECTOR_BYTES = 512;
    private static final int RUN_BYTES = 24;

    /** A directory, and the places in each file that are no part of a long run of padding or of one letter. */
    record Original(StoredDirectory stored, List<Path> paths, List<int[]> places) {
        Original(StoredDirectory stored) {
            this(
                    stored,
                    List.copyOf(stored.files.keySet()),
                    stored.files.values().stream().map(Original::places).toList());
        }

        private static int[] places(byte[] bytes) {
            return IntStream.range(0, bytes.length)
                    .filter(at -> at < RUN_BYTES
                            || Arrays.mismatch(bytes, at - RUN_BYTES, at, bytes, at - RUN_BYTES + 1, at + 1) >= 0)
                    .toArray();
        }
    }

    private final Original original;
    private final Map<Path, byte[]> files;
    private final Set<Path> sealed = new HashSet<>();

    SpoiltDirectory(Original original) {
        this.original = original;
        files = new HashMap<>(original.stored.files);
    }

    void apply(Step step) {
        int index = step.at(0) % original.paths.size();
        Path path = original.paths.get(index);
        int[] places = original.places.get(index);
        byte[] bytes = files.getOrDefault(path, new byte[0]).clone();
        int place = places.length == 0 ? 0 : places[(step.at(1) << 8 | step.at(2)) % places.length];
        int at = Math.min(place, bytes.length);
        int count = Math.min(Math.max(0, step.bytes().length - 3), bytes.length - at);
        int sector = at - at % SECTOR_BYTES;
        int sectorsEnd = Math.min(bytes.length, sector + (1 + step.at(3)) * SECTOR_BYTES);
        switch (step.action()) {
            case FLIP -> {
                for (int i = 0; i < count; i++) {
                    bytes[at + i] ^= (byte) step.at(3 + i);
                }
            }
            case OVERWRITE -> {
                for (int i = 0; i < count; i++) {
                    bytes[at + i] = (byte) step.at(3 + i);
                }
            }
            case ADD -> {
                if (at + Integer.BYTES <= bytes.length) {
                    ByteBuffer numbers = ByteBuffer.wrap(bytes);
                    numbers.putInt(at, numbers.getInt(at) + (byte) step.at(3));
                }
            }
            case SHORTEN -> bytes = Arrays.copyOf(bytes, at);
            case LENGTHEN -> bytes = Arrays.copyOf(bytes, bytes.length + step.at(3) * step.at(4));
            case ZERO -> Arrays.fill(bytes, sector, sectorsEnd, (byte) 0);
            case MISPLACE -> {
                int to = Math.min(bytes.length, step.at(4) * SECTOR_BYTES);
                System.arraycopy(bytes, sector, bytes, to, Math.min(sectorsEnd - sector, bytes.length - to));
            }
            default -> {
                files.remove(path);
                return;
            }
        }
        files.put(path, bytes);
        if (step.has(SEAL)) {
            sealed.add(path);
        }
    }

    SimulatedDisk toDisk() throws IOException {
        SimulatedDisk disk = new SimulatedDisk(0);
        disk.createDirectories(MemoryStore.DATA);
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            disk.createDirectories(file.getKey().getParent());
            try (DiskFile open = disk.open(file.getKey(), Disk.Access.WRITE)) {
                open.write(ByteBuffer.wrap(file.getValue()), 0);
            }
            if (sealed.contains(file.getKey())) {
                ChecksumAccess.sealFile(disk, file.getKey(), ByteBuffer.wrap(file.getValue()));
            }
        }
        return disk;
    }

    /** Whether a file with one of these endings has new checksums, so that nothing can tell that it is false. */
    boolean forged(String... endings) {
        return sealed.stream().anyMatch(path -> Arrays.stream(endings).anyMatch(path.toString()::endsWith));
    }

    /** Whether the newest frame of the catalog or the journal has changed, which passes for a torn write. */
    boolean spoiltLastFrameOf(String ending) {
        Path path = original.paths.stream()
                .filter(each -> each.toString().endsWith(ending))
                .findFirst()
                .orElseThrow();
        byte[] before = original.stored.files.get(path);
        byte[] now = files.getOrDefault(path, new byte[0]);
        // Both kinds of frame begin with a CRC, a length and a position that counts on.
        ByteBuffer frames = ByteBuffer.wrap(before);
        int last = 0;
        for (int at = 0; at < before.length; at += Disk.BLOCK_BYTES) {
            long position = frames.getLong(at + Long.BYTES);
            if (position % before.length == at && position >= positionAt(frames, last)) {
                last = at;
            }
        }
        int end = Math.min(before.length, last + frames.getInt(last + Integer.BYTES) + 20);
        return now.length < end || !Arrays.equals(before, last, end, now, last, end);
    }

    private static long positionAt(ByteBuffer frames, int at) {
        long position = frames.getLong(at + Long.BYTES);
        return position % frames.limit() == at ? position : 0;
    }
}
