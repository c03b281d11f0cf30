package io.highwater.broker.wire.transport;

import io.highwater.broker.loop.OutgoingBytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.nio.ByteBuffer;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.MessageSizeAccumulator;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.protocol.Writable;
import org.apache.kafka.common.record.internal.BaseRecords;

/** Writes a reply, with its size and header, into buffers for the socket. */
final class ReplyEncoder implements Writable {
    private final OutgoingBytes out;

    private ReplyEncoder(OutgoingBytes out) {
        this.out = out;
    }

    static ByteBuf encode(
            ByteBufAllocator allocator, ReplyBudget budget, int correlationId, ApiMessage message, short version) {
        ResponseHeaderData header = new ResponseHeaderData().setCorrelationId(correlationId);
        short headerVersion = ApiKeys.forId(message.apiKey()).responseHeaderVersion(version);
        ObjectSerializationCache cache = new ObjectSerializationCache();
        MessageSizeAccumulator size = new MessageSizeAccumulator();
        header.addSize(size, cache, headerVersion);
        message.addSize(size, cache, version);
        budget.requireRoom(size.sizeExcludingZeroCopy());

        OutgoingBytes out = new OutgoingBytes(allocator);
        try {
            ReplyEncoder encoder = new ReplyEncoder(out);
            out.fields().ensureWritable(Integer.BYTES + size.sizeExcludingZeroCopy());
            encoder.writeInt(size.totalSize());
            header.write(encoder, cache, headerVersion);
            message.write(encoder, cache, version);
        } catch (RuntimeException e) {
            out.take().release();
            throw e;
        }
        return out.take();
    }

    @Override
    public void writeRecords(BaseRecords records) {
        if (records instanceof StoredRecords stored) {
            stored.moveTo(out);
        } else {
            Writable.super.writeRecords(records);
        }
    }

    @Override
    public void writeByte(byte value) {
        out.fields().writeByte(value);
    }

    @Override
    public void writeShort(short value) {
        out.fields().writeShort(value);
    }

    @Override
    public void writeInt(int value) {
        out.fields().writeInt(value);
    }

    @Override
    public void writeLong(long value) {
        out.fields().writeLong(value);
    }

    @Override
    public void writeDouble(double value) {
        out.fields().writeDouble(value);
    }

    @Override
    public void writeByteArray(byte[] value) {
        out.fields().writeBytes(value);
    }

    @Override
    public void writeByteBuffer(ByteBuffer value) {
        out.fields().writeBytes(value.duplicate());
    }

    @Override
    public void writeUnsignedVarint(int value) {
        writeSevenBitGroups(Integer.toUnsignedLong(value));
    }

    @Override
    public void writeVarint(int value) {
        writeVarlong(value);
    }

    @Override
    public void writeVarlong(long value) {
        writeSevenBitGroups((value << 1) ^ (value >> 63));
    }

    private void writeSevenBitGroups(long value) {
        ByteBuf fields = out.fields();
        long left = value;
        for (; (left & ~0x7FL) != 0; left >>>= 7) {
            fields.writeByte((int) left | 0x80);
        }
        fields.writeByte((int) left);
    }
}
