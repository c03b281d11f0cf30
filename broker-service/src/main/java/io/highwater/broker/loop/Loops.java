package io.highwater.broker.loop;

import io.highwater.metadata.PartitionId;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** The event loops that the Kafka listener, replication and the partitions all share. */
public final class Loops implements AutoCloseable {
    private final EventLoopGroup group;
    private final List<Loop> loops = new ArrayList<>();

    public Loops(int count) {
        this(io -> new MultiThreadIoEventLoopGroup(count, new DefaultThreadFactory("loop"), io));
    }

    /** @param threads makes the loops, which must do their I/O with what it is given */
    public Loops(Function<IoHandlerFactory, EventLoopGroup> threads) {
        group = threads.apply(Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
        for (EventExecutor executor : group) {
            loops.add(new Loop(loops.size(), (EventLoop) executor));
        }
    }

    public List<Loop> all() {
        return Collections.unmodifiableList(loops);
    }

    public Loop ownerOf(PartitionId partition) {
        return loops.get(partition.shard(loops.size()));
    }

    /** The loop that a channel of {@link #group()} was registered with. */
    public Loop of(EventLoop eventLoop) {
        return loops.stream()
                .filter(loop -> loop.eventLoop().equals(eventLoop))
                .findFirst()
                .orElseThrow();
    }

    public EventLoopGroup group() {
        return group;
    }

    public Class<? extends ServerSocketChannel> serverChannelType() {
        return Epoll.isAvailable() ? EpollServerSocketChannel.class : NioServerSocketChannel.class;
    }

    public Class<? extends SocketChannel> channelType() {
        return Epoll.isAvailable() ? EpollSocketChannel.class : NioSocketChannel.class;
    }

    @Override
    public void close() {
        group.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly(3, TimeUnit.SECONDS);
    }
}
