package io.highwater.storage;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.function.Consumer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;
import org.apache.kafka.common.utils.internals.ByteUtils;

/**
 * Writes a batch again with some of its records, in the same codec. Records stream through, so the heap holds none of them
 * whole, however far they unpack.
 */
final class BatchRewriter {
    private final ChunkPool pool;
    private final int maxBytes;
    private final byte[] piece = new byte[8 * 1024];

    BatchRewriter(ChunkPool pool, int maxBytes) {
        this.pool = pool;
        this.maxBytes = maxBytes;
    }

    /**
     * Adds the new batch to the draft, or returns false if it grew beyond the limit.
     *
     * @param kept the indexes of the records that stay; at least one
     * @param deleteHorizon when its tombstones expire, or {@link Now#NEVER}
     */
    boolean rewrite(ByteBuffer batch, BitSet kept, long deleteHorizon, SegmentDraft draft) throws IOException {
        Output output = new Output(batch.limit());
        try {
            output.write(batch.slice(0, BatchFormat.HEADER_BYTES));
            Timestamps timestamps = copyRecords(batch, kept, deleteHorizon, output);
            if (output.overflowed) {
                return false;
            }
            ByteBuffer rewritten = output.chunk.bytes().slice(0, output.sizeBytes);
            int attributes = batch.getShort(BatchFormat.ATTRIBUTES) & ~BatchFormat.DELETE_HORIZON_BIT;
            attributes |= deleteHorizon == Now.NEVER ? 0 : BatchFormat.DELETE_HORIZON_BIT;
            rewritten
                    .putShort(BatchFormat.ATTRIBUTES, (short) attributes)
                    .putLong(BatchFormat.BASE_TIMESTAMP, timestamps.base())
                    .putInt(BatchFormat.RECORD_COUNT, kept.cardinality());
            if (!BatchFormat.hasAttribute(batch, 0, BatchFormat.LOG_APPEND_TIME_BIT)) {
                rewritten.putLong(BatchFormat.MAX_TIMESTAMP, timestamps.max());
            }
            draft.add(BatchFormat.seal(rewritten));
            return true;
        } finally {
            output.chunk.release();
        }
    }

    private record Timestamps(long base, long max) {}

    /** A horizon takes the place of the base timestamp, so every record's distance from that is written anew. */
    private Timestamps copyRecords(ByteBuffer batch, BitSet kept, long deleteHorizon, Output output)
            throws IOException {
        CompressionType codec = CompressionType.forId(batch.getShort(BatchFormat.ATTRIBUTES) & BatchFormat.CODEC_BITS);
        long base = deleteHorizon;
        long max = BatchFormat.NO_TIMESTAMP;
        try (RecordCursor records = new RecordCursor(batch, Long.MAX_VALUE);
                DataOutputStream out =
                        new DataOutputStream(Compression.of(codec).build().wrapForOutput(output, BatchFormat.FORMAT))) {
            Consumer<ByteBuffer> copy = bytes -> copy(bytes, out);
            int first = kept.nextSetBit(0);
            for (int index = 0; index < kept.length(); index++) {
                int restBytes = records.nextHead();
                if (!kept.get(index)) {
                    records.pass(restBytes, null);
                    continue;
                }
                if (index == first && deleteHorizon == Now.NEVER) {
                    base = records.timestamp();
                }
                max = Math.max(max, records.timestamp());
                long timestampDelta = records.timestamp() - base;
                int headBytes =
                        1 + ByteUtils.sizeOfVarlong(timestampDelta) + ByteUtils.sizeOfVarint(records.offsetDelta());
                ByteUtils.writeVarint(headBytes + restBytes, out);
                out.writeByte(records.attributes());
                ByteUtils.writeVarlong(timestampDelta, out);
                ByteUtils.writeVarint(records.offsetDelta(), out);
                records.pass(restBytes, copy);
            }
        }
        return new Timestamps(base, max);
    }

    private void copy(ByteBuffer bytes, DataOutputStream out) {
        try {
            while (bytes.hasRemaining()) {
                int count = Math.min(piece.length, bytes.remaining());
                bytes.get(piece, 0, count);
                out.write(piece, 0, count);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The codecs write only to this type of stream, which would itself grow on the heap and without a limit. */
    private final class Output extends ByteBufferOutputStream {
        Chunk chunk;
        int sizeBytes;
        boolean overflowed;

        Output(int expectedBytes) {
            super(0);
            chunk = pool.take(expectedBytes);
        }

        @Override
        public void write(int value) {
            if (makeRoom(1)) {
                chunk.bytes().put(sizeBytes++, (byte) value);
            }
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            write(ByteBuffer.wrap(bytes, from, length));
        }

        @Override
        public void write(ByteBuffer bytes) {
            if (makeRoom(bytes.remaining())) {
                chunk.bytes().put(sizeBytes, bytes, bytes.position(), bytes.remaining());
                sizeBytes += bytes.remaining();
            }
            bytes.position(bytes.limit());
        }

        private boolean makeRoom(int moreBytes) {
            overflowed |= moreBytes > maxBytes - sizeBytes;
            if (!overflowed && sizeBytes + moreBytes > chunk.bytes().capacity()) {
                Chunk larger = pool.take(Math.min(maxBytes, (sizeBytes + moreBytes) / 2 * 3));
                larger.bytes().put(0, chunk.bytes(), 0, sizeBytes);
                chunk.release();
                chunk = larger;
            }
            return !overflowed;
        }
    }
}
