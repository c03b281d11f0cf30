package io.highwater.broker.stream;

import io.highwater.broker.loop.Loop;
import io.highwater.broker.loop.OutgoingBytes;
import io.highwater.broker.replication.Link;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers what a shard sends on a stream during a turn into one write. Used only on that shard's loop. */
final class Outbox<M> implements Link<M> {
    private final Loop loop;
    private final BiConsumer<M, OutgoingBytes> format;
    private final OutgoingBytes bytes = new OutgoingBytes(PooledByteBufAllocator.DEFAULT);
    private final Runnable flush = this::flush;
    private @Nullable Consumer<ByteBuf> sink;
    private boolean filled;

    Outbox(Loop loop, BiConsumer<M, OutgoingBytes> format) {
        this.loop = loop;
        this.format = format;
    }

    @Override
    public void send(M message) {
        format.accept(message, bytes);
        if (!filled) {
            filled = true;
            loop.atTurnEnd(flush);
        }
    }

    /** Until this is called, messages wait. */
    void open(Consumer<ByteBuf> stream) {
        sink = stream;
        flush();
    }

    void close() {
        open(ByteBuf::release);
    }

    private void flush() {
        if (filled && sink != null) {
            filled = false;
            sink.accept(bytes.take());
        }
    }
}
