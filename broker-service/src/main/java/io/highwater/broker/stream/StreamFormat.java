package io.highwater.broker.stream;

import io.highwater.broker.loop.OutgoingBytes;
import io.highwater.broker.replication.ToFollower;
import io.highwater.broker.replication.ToLeader;
import io.highwater.metadata.PartitionId;
import io.highwater.storage.Batches;
import io.highwater.storage.DiskSpace;
import io.highwater.storage.EpochEnd;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;

/**
 * The bytes of a replication stream: messages back to back, each a type byte and big-endian fields. They need not line
 * up with HTTP/2 frames. The format's version is in the stream's path.
 */
final class StreamFormat {
    static final String PATH_PREFIX = "/replication/v1/shards/";
    static final String FOLLOWER_HEADER = "highwater-follower";

    private static final byte SUBSCRIBE = 1;
    private static final byte UNSUBSCRIBE = 2;
    private static final byte SYNCED = 3;
    private static final byte CREDIT = 4;
    private static final byte DIVERGED = 5;
    private static final byte WATERMARK = 6;
    private static final byte DATA = 7;
    private static final byte RESET = 8;
    private static final byte SPACE = 9;
    private static final int DATA_HEADER_BYTES = 37;

    /** Above the largest batch that a log takes. */
    private static final int MAX_DATA_BYTES = 96 << 20;

    /** No log gets this far, and one that started here could still grow for ever. */
    private static final long MAX_CUT_OFFSET = 1L << 61;

    private StreamFormat() {}

    @SuppressWarnings("EnumOrdinal") // The order of the disk states is part of this format.
    static void write(ToLeader message, OutgoingBytes out) {
        ByteBuf fields = out.fields();
        if (message instanceof ToLeader.Synced synced) {
            fields.writeByte(SYNCED)
                    .writeLong(synced.subscription())
                    .writeLong(synced.offset())
                    .writeLong(synced.startOffset());
        } else if (message instanceof ToLeader.Credit credit) {
            fields.writeByte(CREDIT).writeInt(credit.bytes());
        } else if (message instanceof ToLeader.Space report) {
            fields.writeByte(SPACE).writeByte(report.space().ordinal());
        } else if (message instanceof ToLeader.Unsubscribe unsubscribe) {
            fields.writeByte(UNSUBSCRIBE).writeLong(unsubscribe.subscription());
        } else if (message instanceof ToLeader.Subscribe subscribe) {
            fields.writeByte(SUBSCRIBE)
                    .writeLong(subscribe.subscription())
                    .writeLong(subscribe.partition().topicId().getMostSignificantBits())
                    .writeLong(subscribe.partition().topicId().getLeastSignificantBits())
                    .writeInt(subscribe.partition().index())
                    .writeInt(subscribe.leaderEpoch())
                    .writeLong(subscribe.brokerEpoch())
                    .writeLong(subscribe.startOffset())
                    .writeLong(subscribe.endOffset())
                    .writeInt(subscribe.lastEpoch())
                    .writeLong(subscribe.tombstoneHorizon());
        }
    }

    static void write(ToFollower message, OutgoingBytes out) {
        ByteBuf fields = out.fields();
        if (message instanceof ToFollower.Data data) {
            fields.writeByte(DATA)
                    .writeLong(data.subscription())
                    .writeLong(data.followsOffset())
                    .writeLong(data.highWatermark())
                    .writeLong(data.batches().endOffset())
                    .writeInt(data.batches().sizeBytes());
            out.add(data.batches());
        } else if (message instanceof ToFollower.Watermark watermark) {
            fields.writeByte(WATERMARK)
                    .writeLong(watermark.subscription())
                    .writeLong(watermark.highWatermark())
                    .writeLong(watermark.startOffset());
        } else if (message instanceof ToFollower.Reset reset) {
            fields.writeByte(RESET)
                    .writeLong(reset.subscription())
                    .writeLong(reset.offset())
                    .writeInt(reset.epochBefore())
                    .writeLong(reset.tombstoneHorizon());
        } else if (message instanceof ToFollower.Diverged diverged) {
            fields.writeByte(DIVERGED)
                    .writeLong(diverged.subscription())
                    .writeInt(diverged.leaderEnd().epoch())
                    .writeLong(diverged.leaderEnd().endOffset());
        }
    }

    /** The size of the message that starts the buffer, or a lower bound of it while its header is incomplete. */
    static int nextSize(ByteBuf in) {
        byte type = in.getByte(in.readerIndex());
        return switch (type) {
            case SUBSCRIBE -> 69;
            case UNSUBSCRIBE -> 9;
            case SYNCED, WATERMARK -> 25;
            case RESET -> 29;
            case CREDIT -> 5;
            case SPACE -> 2;
            case DIVERGED -> 21;
            case DATA ->
                in.readableBytes() < DATA_HEADER_BYTES
                        ? DATA_HEADER_BYTES
                        : DATA_HEADER_BYTES
                                + (int) within(
                                        in.getInt(in.readerIndex() + DATA_HEADER_BYTES - Integer.BYTES),
                                        MAX_DATA_BYTES,
                                        "length");
            default -> throw unexpected(type);
        };
    }

    @SuppressWarnings("EnumOrdinal") // The order of the disk states is part of this format.
    static ToLeader readToLeader(ByteBuf in) {
        byte type = in.readByte();
        return switch (type) {
            case SYNCED -> new ToLeader.Synced(in.readLong(), in.readLong(), in.readLong());
            case CREDIT -> new ToLeader.Credit(in.readInt());
            case SPACE ->
                new ToLeader.Space(
                        DiskSpace.values()[(int) within(in.readByte(), DiskSpace.values().length - 1, "disk state")]);
            case UNSUBSCRIBE -> new ToLeader.Unsubscribe(in.readLong());
            case SUBSCRIBE ->
                new ToLeader.Subscribe(
                        in.readLong(),
                        new PartitionId(new UUID(in.readLong(), in.readLong()), in.readInt()),
                        in.readInt(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readInt(),
                        in.readLong());
            default -> throw unexpected(type);
        };
    }

    /** Batches stay in the buffer that they arrived in. */
    static ToFollower readToFollower(ByteBuf in) {
        byte type = in.readByte();
        return switch (type) {
            case DATA ->
                new ToFollower.Data(
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        new Received(in.readLong(), in.readRetainedSlice(in.readInt())));
            case WATERMARK -> new ToFollower.Watermark(in.readLong(), in.readLong(), in.readLong());
            case RESET -> new ToFollower.Reset(in.readLong(), cutOffset(in), in.readInt(), cutOffset(in));
            case DIVERGED -> new ToFollower.Diverged(in.readLong(), new EpochEnd(in.readInt(), cutOffset(in)));
            default -> throw unexpected(type);
        };
    }

    /** A follower stores these. Other offsets are only compared with its log's. */
    private static long cutOffset(ByteBuf in) {
        return within(in.readLong(), MAX_CUT_OFFSET, "offset");
    }

    private static long within(long value, long most, String what) {
        if (value < 0 || value > most) {
            throw new IllegalArgumentException("A replication message has the impossible " + what + " " + value);
        }
        return value;
    }

    private static IllegalArgumentException unexpected(byte type) {
        return new IllegalArgumentException("Unexpected replication message of type " + type);
    }

    private record Received(long endOffset, ByteBuf bytes) implements Batches {
        @Override
        public List<ByteBuffer> buffers() {
            return List.of(bytes.nioBuffer());
        }

        @Override
        public int sizeBytes() {
            return bytes.readableBytes();
        }

        @Override
        public void release() {
            bytes.release();
        }
    }
}
