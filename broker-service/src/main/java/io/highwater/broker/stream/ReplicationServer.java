package io.highwater.broker.stream;

import io.highwater.broker.loop.Loop;
import io.highwater.broker.loop.Loops;
import io.highwater.broker.replication.Link;
import io.highwater.broker.replication.ToFollower;
import io.highwater.broker.replication.ToLeader;
import io.highwater.kit.ClusterSecret;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.Http2Headers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Accepts followers' streams and hands each to the shard that it names. A connection that opens no stream is left alone:
 * the controller keeps one, to learn at once when this process ends.
 */
public final class ReplicationServer {
    private final Loops loops;
    private final List<Leaders> shards;
    private final ClusterSecret secret;

    /** The leaders of one loop, which take a follower's stream on that loop. */
    public interface Leaders {
        Link.Receiver<ToLeader> accept(int followerId, Link<ToFollower> link);
    }

    /** @param shards one for each loop, in the same order */
    public ReplicationServer(Loops loops, List<Leaders> shards, ClusterSecret secret) {
        this.loops = loops;
        this.shards = shards;
        this.secret = secret;
    }

    /** Listens until the loops are closed, and returns the port. */
    public int listen(InetSocketAddress address) throws IOException {
        ChannelFuture bound = new ServerBootstrap()
                .group(loops.group())
                .channel(loops.serverChannelType())
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        StreamConnection.install(channel, true, new LeaderEnd());
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException(
                    "Cannot listen for replication on %s:%d (%s). Free the port, or set highwater.replication-port."
                            .formatted(
                                    address.getHostString(),
                                    address.getPort(),
                                    bound.cause().getMessage()),
                    bound.cause());
        }
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    private final class LeaderEnd implements StreamConnection.End {
        private List<ToLeader> inbox = new ArrayList<>();
        private @Nullable Session session;

        @Override
        public void connected(StreamConnection connection) {}

        @Override
        public void headers(StreamConnection connection, Http2Headers headers) {
            Loop loop = loops.all().stream()
                    .filter(candidate ->
                            (StreamFormat.PATH_PREFIX + candidate.index()).equals(String.valueOf(headers.path())))
                    .findFirst()
                    .orElse(null);
            Integer followerId = headers.getInt(StreamFormat.FOLLOWER_HEADER);
            if (!secret.accepts(headers.get(HttpHeaderNames.AUTHORIZATION))) {
                refuse(connection, HttpResponseStatus.UNAUTHORIZED);
            } else if (loop == null || followerId == null) {
                refuse(connection, HttpResponseStatus.NOT_FOUND);
            } else {
                connection.sendHeaders(status(HttpResponseStatus.OK), false);
                connection.accept();
                connection.closeWhenSilent();
                session = new Session(loop, shards.get(loop.index()), followerId, connection);
            }
        }

        @Override
        public void message(ByteBuf bytes) {
            inbox.add(StreamFormat.readToLeader(bytes));
        }

        @Override
        public void readsDone() {
            if (session != null && !inbox.isEmpty()) {
                session.deliver(inbox);
                inbox = new ArrayList<>();
            }
        }

        @Override
        public void closed() {
            if (session != null) {
                session.close();
                session = null;
            }
        }

        private static void refuse(StreamConnection connection, HttpResponseStatus status) {
            connection.sendHeaders(status(status), true);
            connection.close();
        }

        private static Http2Headers status(HttpResponseStatus status) {
            return new DefaultHttp2Headers().status(status.codeAsText());
        }
    }

    /** The part of a stream that lives on its shard's loop, which need not be the connection's. */
    private static final class Session {
        private final Loop loop;
        private final Outbox<ToFollower> outbox;
        private Link.@Nullable Receiver<ToLeader> receiver;

        Session(Loop loop, Leaders shard, int followerId, StreamConnection connection) {
            this.loop = loop;
            outbox = new Outbox<>(loop, StreamFormat::write);
            loop.runVital(() -> {
                outbox.open(connection::write);
                receiver = shard.accept(followerId, outbox);
            });
        }

        void deliver(List<ToLeader> messages) {
            loop.runVital(() -> messages.forEach(Objects.requireNonNull(receiver)::received));
        }

        void close() {
            loop.runVital(() -> {
                outbox.close();
                Objects.requireNonNull(receiver).closed();
            });
        }
    }
}
