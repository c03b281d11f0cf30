package io.highwater.storage;

import io.highwater.metadata.PartitionId;
import io.highwater.storage.disk.Disk;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * One log in the catalog: length (4), topic id (16), partition (4), and unless the log is gone, its state and the bytes of
 * its last, partly filled block. The next append writes that block again, and a power cut may then spoil all of it, when
 * the journal no longer covers the older part.
 */
record CatalogEntry(ByteBuffer bytes) {
    static final int KEY_END = 24;

    static CatalogEntry of(PartitionId partition, LogState state, byte[] lastBlock) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        state.writeTo(new DataOutputStream(body));
        body.writeBytes(lastBlock);
        CatalogEntry entry = of(partition, body.toByteArray());
        // Only in tests, where it shows that no state that can arise would be taken for damage at the next start.
        assert entry.requireWellFormed().endOffset() == state.endOffset();
        return entry;
    }

    static CatalogEntry gone(PartitionId partition) {
        return of(partition, new byte[0]);
    }

    private static CatalogEntry of(PartitionId partition, byte[] body) {
        ByteBuffer bytes = ByteBuffer.allocate(KEY_END + body.length).putInt(KEY_END + body.length);
        JournalFormat.putPartition(bytes, partition);
        return new CatalogEntry(bytes.put(body).flip());
    }

    int sizeBytes() {
        return bytes.limit();
    }

    PartitionId partition() {
        return JournalFormat.getPartition(bytes.duplicate().position(Integer.BYTES));
    }

    boolean isGone() {
        return sizeBytes() == KEY_END;
    }

    /** Returns its state, or throws {@link Malformed}. */
    LogState requireWellFormed() {
        Malformed.unless(bytes.getInt(KEY_END - Integer.BYTES) >= 0, "a partition");
        ByteBuffer in = bytes.duplicate().position(KEY_END);
        LogState state = Malformed.ifShort(() -> LogState.readFrom(in));
        Malformed.unless(in.remaining() == state.active.sizeBytes() % Disk.BLOCK_BYTES, "a log's last block");
        return state;
    }

    LogState state() {
        return LogState.readFrom(bytes.duplicate().position(KEY_END));
    }

    ByteBuffer lastBlock() {
        ByteBuffer in = bytes.duplicate().position(KEY_END);
        LogState.readFrom(in);
        return in.slice();
    }
}
