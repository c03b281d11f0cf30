package io.highwater.benchmarks.offences;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.utils.internals.ByteBufferOutputStream;
import org.apache.kafka.common.utils.internals.ByteUtils;

/** Batches with a good header and CRC that unpack, or claim to unpack, to far more than a broker has. */
final class DenseBatches {
    private static final int RECORDS = 10;
    private static final int PIECE_BYTES = 4 << 20;
    private static final int MAX_PACKED_BYTES = 24 << 20;
    private static final int LZ4_HEADER_BYTES = 7;
    private static final int ZSTD_BLOCK_BYTES = 128 << 10;

    private DenseBatches() {}

    /** Ten records of 1 GiB of zeros. Within 24 MiB, lz4 reaches only half of that and snappy a twentieth. */
    static ByteBuffer of(CompressionType codec) {
        byte[] zeros = pack(codec, new byte[PIECE_BYTES]);
        int pieces = Math.min((1 << 30) / PIECE_BYTES, MAX_PACKED_BYTES / RECORDS / zeros.length);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        if (codec == CompressionType.LZ4) {
            packed.write(whole(codec, new byte[0]), 0, LZ4_HEADER_BYTES);
        }
        for (int record = 0; record < RECORDS; record++) {
            packed.writeBytes(pack(codec, head(record, pieces * PIECE_BYTES)));
            for (int piece = 0; piece < pieces; piece++) {
                packed.writeBytes(zeros);
            }
            packed.writeBytes(pack(codec, new byte[1]));
        }
        if (codec == CompressionType.LZ4) {
            packed.writeBytes(new byte[Integer.BYTES]);
        }
        return batch(codec, packed.toByteArray());
    }

    /** Each asks its codec for the most memory that the format allows, or that the codec would grant. */
    static List<ByteBuffer> withHugeDeclarations() {
        byte[] snappyOf4Gb = HexFormat.of().parseHex("ffffffff0f00");
        byte[] snappyOf21Mb = Arrays.copyOf(HexFormat.of().parseHex("8080c00a"), 1_040_000);
        byte[] lz4Of2Gb = HexFormat.of().parseHex("04224d18607073ffffff7f00");
        return List.of(
                batch(CompressionType.SNAPPY, snappyOf4Gb),
                batch(CompressionType.SNAPPY, snappyOf21Mb),
                batch(CompressionType.LZ4, lz4Of2Gb),
                zstdWithWindow(27),
                zstdWithWindow(31));
    }

    /** A frame that starts a record of 1 GiB, in blocks that each repeat one byte. */
    private static ByteBuffer zstdWithWindow(int bits) {
        byte[] head = head(0, 1 << 30);
        ByteBuffer frame = ByteBuffer.allocate(64 << 10).order(ByteOrder.LITTLE_ENDIAN);
        frame.putInt(0xFD2FB528).put((byte) 0).put((byte) ((bits - 10) << 3));
        frame.putShort((short) (head.length << 3)).put((byte) 0).put(head);
        while (frame.remaining() >= Integer.BYTES) {
            frame.putInt(ZSTD_BLOCK_BYTES << 3 | 2);
        }
        return batch(CompressionType.ZSTD, frame.array());
    }

    /** A record up to its value. After the value comes one byte, for no headers. */
    private static byte[] head(int offsetDelta, int valueBytes) {
        ByteBuffer head = ByteBuffer.allocate(16);
        ByteUtils.writeVarint(5 + ByteUtils.sizeOfVarint(valueBytes) + valueBytes, head);
        head.putShort((short) 0);
        for (int field : new int[] {offsetDelta, -1, valueBytes}) {
            ByteUtils.writeVarint(field, head);
        }
        return Arrays.copyOf(head.array(), head.position());
    }

    /** Bytes that can be strung together: a whole stream, or the blocks of an lz4 frame. */
    private static byte[] pack(CompressionType codec, byte[] plain) {
        byte[] whole = whole(codec, plain);
        return codec == CompressionType.LZ4
                ? Arrays.copyOfRange(whole, LZ4_HEADER_BYTES, whole.length - Integer.BYTES)
                : whole;
    }

    private static byte[] whole(CompressionType codec, byte[] plain) {
        ByteBufferOutputStream packed = new ByteBufferOutputStream(1024);
        try (OutputStream out = Compression.of(codec).build().wrapForOutput(packed, (byte) 2)) {
            out.write(plain);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Arrays.copyOf(packed.buffer().array(), packed.position());
    }

    private static ByteBuffer batch(CompressionType codec, byte[] packed) {
        long now = System.currentTimeMillis();
        ByteBuffer batch = ByteBuffer.allocate(61 + packed.length);
        batch.putLong(0).putInt(batch.capacity() - 12).putInt(-1).put((byte) 2).putInt(0);
        int checkedFrom = batch.position();
        batch.putShort(codec.id).putInt(RECORDS - 1).putLong(now).putLong(now);
        batch.putLong(-1).putShort((short) -1).putInt(-1).putInt(RECORDS).put(packed);
        CRC32C crc = new CRC32C();
        crc.update(batch.array(), checkedFrom, batch.capacity() - checkedFrom);
        return batch.putInt(checkedFrom - Integer.BYTES, (int) crc.getValue()).flip();
    }
}
