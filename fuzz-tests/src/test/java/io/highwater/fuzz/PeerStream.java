package io.highwater.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.broker.replication.Link;
import io.highwater.broker.stream.StreamAccess;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Another broker's end of a stream, which sends any bytes. What it is sent goes through the format too, and must pass.
 *
 * @param <I> what the broker under test receives
 * @param <O> what it sends
 */
final class PeerStream<I, O> implements Link<O> {
    private final StreamAccess<I> inbound;
    private final StreamAccess<O> outbound;
    private final Consumer<I> said;
    private final Consumer<O> heard;
    private Link.@Nullable Receiver<I> receiver;

    PeerStream(StreamAccess<I> inbound, StreamAccess<O> outbound, Consumer<I> said, Consumer<O> heard) {
        this.inbound = inbound;
        this.outbound = outbound;
        this.said = said;
        this.heard = heard;
    }

    /** For a stream that the peer opens. */
    PeerStream<I, O> opened(Function<Link<O>, Link.Receiver<I>> acceptor) {
        if (receiver == null) {
            receiver = acceptor.apply(this);
        }
        return this;
    }

    /** For a stream that the broker opens. */
    void attach(Link.Receiver<I> next) {
        receiver = next;
    }

    /** Sends the bytes in frames of that size. */
    void write(byte[] bytes, int frameBytes) {
        for (int at = 0; at < bytes.length && receiver != null; at += frameBytes) {
            boolean understood = inbound.add(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + frameBytes)));
            for (I message : inbound.take()) {
                said.accept(message);
                receiver.received(message);
            }
            if (!understood) {
                close();
            }
        }
    }

    @Override
    public void send(O message) {
        assertThat(outbound.add(outbound.encode(message)))
                .as("a peer understands %s", message)
                .isTrue();
        heard.accept(outbound.take().get(0));
    }

    void close() {
        inbound.close();
        Link.Receiver<I> closing = receiver;
        receiver = null;
        if (closing != null) {
            closing.closed();
        }
    }
}
