package io.highwater.storage;

import io.highwater.storage.disk.Blocks;
import io.highwater.storage.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one checkpoint adds to the catalog: CRC (4), length (4), position (8), a flag (1), the checkpoint and entries, with
 * zeros up to a block boundary.
 *
 * @param complete false for all but the last of the frames that a new catalog starts with
 */
record CatalogFrame(long position, boolean complete, Checkpoint checkpoint, List<CatalogEntry> entries) {
    private static final int PREFIX_BYTES = 16;
    private static final int HEADER_BYTES = PREFIX_BYTES + 1 + Checkpoint.BYTES;

    interface Visitor {
        void visit(CatalogEntry entry, long position) throws IOException;
    }

    long endPosition() {
        return position + Blocks.ceiling(lengthBytes());
    }

    private int lengthBytes() {
        return HEADER_BYTES + entries.stream().mapToInt(CatalogEntry::sizeBytes).sum();
    }

    void forEachEntry(Visitor visitor) throws IOException {
        long at = position + HEADER_BYTES;
        for (CatalogEntry entry : entries) {
            visitor.visit(entry, at);
            at += entry.sizeBytes();
        }
    }

    void writeTo(DiskFile file) throws IOException {
        int length = lengthBytes();
        ByteBuffer out = ByteBuffer.allocate((int) Blocks.ceiling(length));
        checkpoint.writeTo(out.putInt(0).putInt(length).putLong(position).put((byte) (complete ? 1 : 0)));
        entries.forEach(entry -> out.put(entry.bytes().duplicate()));
        out.putInt(0, Checksum.of(position, out, Integer.BYTES, length - Integer.BYTES));
        file.write(out.clear(), position);
    }

    /** The frame at this position, or null if there is no whole one. */
    static @Nullable CatalogFrame readFrom(DiskFile file, long position) throws IOException {
        ByteBuffer prefix = ByteBuffer.allocate(PREFIX_BYTES);
        file.read(prefix, position);
        int length = prefix.getInt(Integer.BYTES);
        if (prefix.getLong(Long.BYTES) != position || length < HEADER_BYTES || length > file.sizeBytes() - position) {
            return null;
        }
        ByteBuffer in = ByteBuffer.allocate(length);
        file.read(in, position);
        if (in.getInt(0) != Checksum.of(position, in, Integer.BYTES, length - Integer.BYTES)) {
            return null;
        }
        boolean complete = in.position(PREFIX_BYTES).get() != 0;
        Checkpoint checkpoint = Checkpoint.readFrom(in);
        List<CatalogEntry> entries = new ArrayList<>();
        for (int at = HEADER_BYTES; at < length; at += in.getInt(at)) {
            Malformed.unless(
                    length - at >= Integer.BYTES && Malformed.rising(CatalogEntry.KEY_END, in.getInt(at), length - at),
                    "the length of an entry");
            entries.add(new CatalogEntry(in.slice(at, in.getInt(at))));
        }
        return new CatalogFrame(position, complete, checkpoint, entries);
    }
}
