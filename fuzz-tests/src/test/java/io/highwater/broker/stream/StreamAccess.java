package io.highwater.broker.stream;

import io.highwater.broker.loop.OutgoingBytes;
import io.highwater.broker.replication.ToFollower;
import io.highwater.broker.replication.ToLeader;
import io.highwater.broker.transactions.Call;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;

/** One direction of a stream between brokers, from the payload of its HTTP/2 frames to messages and back. */
public final class StreamAccess<M> {
    private final StreamKind.Codec<M> codec;
    private final MessageAssembler assembler;
    private final List<M> arrived = new ArrayList<>();

    private StreamAccess(StreamKind<?, ?> kind, StreamKind.Codec<M> codec) {
        this.codec = codec;
        assembler = new MessageAssembler(
                PooledByteBufAllocator.DEFAULT,
                kind.nextSize(),
                bytes -> arrived.add(codec.reader().apply(bytes)));
    }

    public static StreamAccess<ToLeader> toLeader() {
        return new StreamAccess<>(StreamKind.REPLICATION, StreamKind.REPLICATION.outbound());
    }

    public static StreamAccess<ToFollower> toFollower() {
        return new StreamAccess<>(StreamKind.REPLICATION, StreamKind.REPLICATION.inbound());
    }

    public static StreamAccess<Call.Request> calls() {
        return new StreamAccess<>(StreamKind.CALLS, StreamKind.CALLS.outbound());
    }

    public static StreamAccess<Call.Response> answers() {
        return new StreamAccess<>(StreamKind.CALLS, StreamKind.CALLS.inbound());
    }

    /** Returns false if a connection would close with a warning that names the cause. */
    public boolean add(byte[] frame) {
        ByteBuf bytes = Unpooled.wrappedBuffer(frame);
        try {
            assembler.add(bytes);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        } finally {
            bytes.release();
        }
    }

    /** The messages that have arrived since the last call. */
    public List<M> take() {
        List<M> messages = List.copyOf(arrived);
        arrived.clear();
        return messages;
    }

    public byte[] encode(M message) {
        OutgoingBytes out = new OutgoingBytes(PooledByteBufAllocator.DEFAULT);
        codec.writer().accept(message, out);
        ByteBuf bytes = out.take();
        byte[] copy = ByteBufUtil.getBytes(bytes);
        bytes.release();
        return copy;
    }

    public void close() {
        assembler.discard();
    }
}
