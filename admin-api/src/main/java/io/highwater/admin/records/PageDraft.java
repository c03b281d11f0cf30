package io.highwater.admin.records;

import io.highwater.admin.http.Deadline;
import io.highwater.admin.kafka.LogRecord;
import io.highwater.admin.kafka.LogSlice;
import java.util.ArrayList;
import java.util.List;

/** A page that is being filled, fetch by fetch, up to its limits of records, size and memory. */
final class PageDraft {
    private static final int FETCH_BYTES = 1 << 20;
    private static final int GUESSED_RECORD_BYTES = 1100;

    /** What a record or a header takes in memory beside its bytes, in part. It keeps pages of empty records bounded too. */
    private static final int RECORD_OVERHEAD_BYTES = 64;

    private final Read read;
    private final long maxBytes;
    private final Deadline deadline;
    private final List<RecordPage.StoredRecord> items = new ArrayList<>();
    private long bytes;
    private long nextOffset;
    private int count;
    private boolean full;

    PageDraft(Read read, long maxBytes, Deadline deadline) {
        this.read = read;
        this.maxBytes = maxBytes;
        this.deadline = deadline;
        nextOffset = read.offset();
    }

    long nextOffset() {
        return nextOffset;
    }

    void skipTo(long logStart) {
        nextOffset = Math.max(nextOffset, logStart);
    }

    boolean empty() {
        return count == 0;
    }

    /** Stopping between fetches spares fetching a batch of which only a part fits, and then again for the next page. */
    boolean full() {
        return full || count == read.limit() || (count > 0 && maxBytes - bytes < Math.min(FETCH_BYTES, maxBytes / 2));
    }

    int bytesToFetch() {
        if (count == 0 && nextOffset > read.offset()) {
            // All so far was aborted, and more of the same may follow.
            return FETCH_BYTES;
        }
        long recordBytes = count == 0 ? GUESSED_RECORD_BYTES : bytes / count;
        return (int) Math.min(Math.min(FETCH_BYTES, maxBytes), (read.limit() - count) * recordBytes);
    }

    void add(LogSlice slice) {
        List<LogRecord> taken = new ArrayList<>();
        long bytesBefore = bytes;
        nextOffset = slice.offer(record -> makeRoomFor(record) && taken.add(record));
        boolean littleOfIt = 2 * (bytes - bytesBefore) < slice.sizeBytes();
        for (LogRecord record : taken) {
            items.add(RecordPage.StoredRecord.of(littleOfIt ? record.detached() : record, read.encodings()));
        }
    }

    private boolean makeRoomFor(LogRecord record) {
        int needed = record.sizeBytes()
                + RECORD_OVERHEAD_BYTES * (1 + record.headers().size());
        if (count == 0) {
            read.memory().hold(needed, deadline.left());
        } else if (count == read.limit()
                || bytes + needed > maxBytes
                || !read.memory().tryHold(needed)) {
            full = true;
            return false;
        }
        bytes += needed;
        count++;
        return true;
    }

    RecordPage page() {
        return new RecordPage(items, nextOffset);
    }
}
