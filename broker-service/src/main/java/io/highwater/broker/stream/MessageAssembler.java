package io.highwater.broker.stream;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Finds whole messages in a stream's DATA frames. Only a message that spans frames is copied. */
final class MessageAssembler {
    /** What a declared size buys. Most messages are smaller; the others get their room once this much has come. */
    private static final int ON_TRUST_BYTES = 2 << 20;

    private final ByteBufAllocator allocator;
    private final ToIntFunction<ByteBuf> nextSize;
    private final Consumer<ByteBuf> reader;
    private @Nullable ByteBuf partial;

    /** @param reader reads exactly one message from the buffer that it is given */
    MessageAssembler(ByteBufAllocator allocator, ToIntFunction<ByteBuf> nextSize, Consumer<ByteBuf> reader) {
        this.allocator = allocator;
        this.nextSize = nextSize;
        this.reader = reader;
    }

    void add(ByteBuf frame) {
        while (partial != null && frame.isReadable()) {
            int missing = nextSize.applyAsInt(partial) - partial.readableBytes();
            if (partial.readableBytes() + frame.readableBytes() > ON_TRUST_BYTES) {
                partial.ensureWritable(missing);
            }
            partial.writeBytes(frame, Math.min(missing, frame.readableBytes()));
            if (whole(partial)) {
                reader.accept(partial);
                discard();
            }
        }
        while (frame.isReadable() && whole(frame)) {
            reader.accept(frame);
        }
        if (frame.isReadable()) {
            partial = allocator
                    .directBuffer(Math.min(nextSize.applyAsInt(frame), Math.max(ON_TRUST_BYTES, frame.readableBytes())))
                    .writeBytes(frame);
        }
    }

    void discard() {
        if (partial != null) {
            partial.release();
            partial = null;
        }
    }

    private boolean whole(ByteBuf bytes) {
        return bytes.readableBytes() >= nextSize.applyAsInt(bytes);
    }
}
