package io.highwater.broker.loop;

import io.highwater.storage.Batches;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers fields and stored batches into one buffer for a socket, without copying the large batches. */
public final class OutgoingBytes {
    /** Below this a copy is cheaper than a share, and a slow reader cannot pin a whole chunk of the tail with it. */
    private static final int SHARE_FROM_BYTES = 8 * 1024;

    private final ByteBufAllocator allocator;
    private @Nullable ByteBuf fields;
    private @Nullable Gathered gathered;

    public OutgoingBytes(ByteBufAllocator allocator) {
        this.allocator = allocator;
    }

    /** Where to write whatever comes next. Valid until the next call of another method. */
    public ByteBuf fields() {
        if (fields == null) {
            fields = allocator.directBuffer();
        }
        return fields;
    }

    /** Adds the batches, and releases them when the socket is done with them. */
    public void add(Batches batches) {
        boolean shared = false;
        for (ByteBuffer buffer : batches.buffers()) {
            if (buffer.remaining() < SHARE_FROM_BYTES) {
                fields().writeBytes(buffer);
            } else {
                gather().addComponent(true, Unpooled.wrappedBuffer(buffer));
                shared = true;
            }
        }
        if (shared) {
            gather().borrowed.add(batches);
        } else {
            batches.release();
        }
    }

    /** All that was added since the last call. The caller writes or releases it. */
    public ByteBuf take() {
        ByteBuf all = gathered == null ? fields() : gather();
        fields = null;
        gathered = null;
        return all;
    }

    private Gathered gather() {
        if (gathered == null) {
            gathered = new Gathered(allocator);
        }
        if (fields != null) {
            gathered.addComponent(true, fields);
            fields = null;
        }
        return gathered;
    }

    private static final class Gathered extends CompositeByteBuf {
        private final List<Batches> borrowed = new ArrayList<>();

        Gathered(ByteBufAllocator allocator) {
            super(allocator, true, Integer.MAX_VALUE);
        }

        @Override
        protected void deallocate() {
            super.deallocate();
            borrowed.forEach(Batches::release);
            borrowed.clear();
        }
    }
}
