package io.highwater.broker.stream;

import io.highwater.broker.loop.OutgoingBytes;
import io.highwater.broker.replication.ToFollower;
import io.highwater.broker.replication.ToLeader;
import io.highwater.broker.transactions.Call;
import io.netty.buffer.ByteBuf;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * One of the things that brokers open streams to each other for.
 *
 * @param purpose completes "Cannot ... broker 2"
 * @param nextSize as {@link StreamFormat#nextSize}
 * @param <Q> what the broker that opens the stream sends
 * @param <A> what it receives
 */
record StreamKind<Q, A>(
        String pathPrefix, String purpose, ToIntFunction<ByteBuf> nextSize, Codec<Q> outbound, Codec<A> inbound) {

    static final StreamKind<ToLeader, ToFollower> REPLICATION = new StreamKind<>(
            StreamFormat.PATH_PREFIX,
            "replicate from",
            StreamFormat::nextSize,
            new Codec<>(StreamFormat::write, StreamFormat::readToLeader),
            new Codec<>(StreamFormat::write, StreamFormat::readToFollower));

    static final StreamKind<Call.Request, Call.Response> CALLS = new StreamKind<>(
            CallFormat.PATH_PREFIX,
            "settle transactions with",
            CallFormat::nextSize,
            new Codec<>(CallFormat::write, CallFormat::readRequest),
            new Codec<>(CallFormat::write, CallFormat::readResponse));

    record Codec<M>(BiConsumer<M, OutgoingBytes> writer, Function<ByteBuf, M> reader) {}
}
