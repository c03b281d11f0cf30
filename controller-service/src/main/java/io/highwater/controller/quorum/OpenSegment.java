package io.highwater.controller.quorum;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.ratis.server.raftlog.segmented.SegmentedRaftLogFormat;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The segment that Ratis was appending to: a header, entries (length, content, CRC), and zeros written ahead. Ratis
 * refuses for good a log whose last write a power cut tore, although nobody was told of that entry.
 */
final class OpenSegment {
    private static final Logger LOG = LoggerFactory.getLogger(OpenSegment.class);
    private static final int SECTOR_BYTES = 512;

    /** The tag of the term, which is the first field of every entry. */
    private static final byte FIRST_CONTENT_BYTE = 8;

    private final byte[] bytes;

    private OpenSegment(byte[] bytes) {
        this.bytes = bytes;
    }

    /** A torn entry is the last one, and has a sector that was never written. Any other fault is damage. */
    static void cutTornEntry(Path file) throws IOException {
        OpenSegment segment = new OpenSegment(Files.readAllBytes(file));
        int end = segment.endOfWholeEntries();
        if (segment.zeros(end, segment.bytes.length)) {
            return;
        }
        if (!segment.lacksSector(end)
                || IntStream.range(end, segment.bytes.length).anyMatch(segment::whole)) {
            throw new CannotStart(
                    "The Raft log " + file + " is damaged at byte " + end + "." + DataDirectory.START_AGAIN);
        }
        LOG.warn("The last write to {} was cut short, so it never counted. Dropping it, from byte {}", file, end);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(end).force(true);
        }
    }

    private int endOfWholeEntries() {
        int position = SegmentedRaftLogFormat.getHeaderLength();
        while (position < bytes.length && whole(position)) {
            position = (int) frame(position).end;
        }
        return position;
    }

    private boolean whole(int start) {
        Frame frame = frame(start);
        if (frame.end > bytes.length || bytes[frame.content] != FIRST_CONTENT_BYTE) {
            return false;
        }
        int checksumAt = (int) frame.end - Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, start, checksumAt - start);
        return (int) checksum.getValue() == ByteBuffer.wrap(bytes).getInt(checksumAt);
    }

    private boolean lacksSector(int start) {
        long end = frame(start).end;
        for (int from = start; from < end; from = nextSector(from)) {
            if (zeros(from, nextSector(from))) {
                return true;
            }
        }
        return false;
    }

    private static int nextSector(int position) {
        return (position / SECTOR_BYTES + 1) * SECTOR_BYTES;
    }

    /** What lies beyond the end of the file was not written either. */
    private boolean zeros(int from, int to) {
        return IntStream.range(from, Math.min(to, bytes.length)).allMatch(position -> bytes[position] == 0);
    }

    private Frame frame(int start) {
        CodedInputStream in = CodedInputStream.newInstance(bytes, start, bytes.length - start);
        try {
            long length = Integer.toUnsignedLong(in.readRawVarint32());
            int content = start + in.getTotalBytesRead();
            return new Frame(content, content + length + Integer.BYTES);
        } catch (IOException e) {
            return new Frame(start, Long.MAX_VALUE);
        }
    }

    /** Where an entry's content starts and where its checksum ends, if its length is to be believed. */
    private record Frame(int content, long end) {}
}
