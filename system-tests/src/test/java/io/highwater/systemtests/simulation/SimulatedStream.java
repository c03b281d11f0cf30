package io.highwater.systemtests.simulation;

import io.highwater.broker.replication.Link;
import io.highwater.broker.replication.Route;
import io.highwater.broker.replication.ToFollower;
import io.highwater.broker.replication.ToLeader;
import io.highwater.storage.Batches;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A replication stream, with the ways of a TCP connection: each end learns by itself, and late, that it is gone. */
final class SimulatedStream {
    private static final long CONNECT_TIMEOUT_MILLIS = 1_000;
    private static final long PING_MILLIS = 2_000;
    private static final long SILENCE_MILLIS = 10_000;

    private final Cluster cluster;
    private final End<ToFollower> follower;
    private final End<ToLeader> leader;
    private long silentMillis;
    private boolean broken;

    private SimulatedStream(Cluster cluster, BrokerProcess from, int shard, BrokerProcess to, int leaderShard) {
        this.cluster = cluster;
        follower = new End<>(from, from.loop(shard), cluster.network.lane(to.id, from.id));
        leader = new End<>(to, to.loop(leaderShard), cluster.network.lane(from.id, to.id));
    }

    static Link<ToLeader> open(
            Cluster cluster, BrokerProcess from, int shard, Route route, Link.Receiver<ToFollower> receiver) {
        BrokerProcess to = cluster.machine(route.leader()).process();
        boolean reachable = cluster.network.connects(from.id, route.leader());
        if (to == null || !reachable) {
            cluster.scheduler.after(
                    reachable ? 1 : CONNECT_TIMEOUT_MILLIS,
                    () -> from.loop(shard).execute(receiver::closed));
            return message -> {};
        }
        SimulatedStream stream = new SimulatedStream(cluster, from, shard, to, route.shard());
        stream.follower.receiver = receiver;
        stream.leader.deliver(
                () -> stream.leader.receiver = to.shard(route.shard()).accept(from.id, stream::sendToFollower));
        cluster.streams.add(stream);
        cluster.scheduler.repeat(PING_MILLIS, stream::ping);
        return stream.leader;
    }

    /** Drops whatever is on its way. */
    void reset() {
        broken = true;
        cluster.streams.remove(this);
        cluster.scheduler.after(cluster.scheduler.between(0, 200), follower::close);
        cluster.scheduler.after(cluster.scheduler.between(0, 200), leader::close);
    }

    /** The kernel closes a dead process's sockets, behind what it had sent. */
    void closeFor(BrokerProcess dead) {
        if (follower.process == dead) {
            leader.inbound.execute(leader::close);
        } else if (leader.process == dead) {
            follower.inbound.execute(follower::close);
        }
    }

    private boolean ping() {
        boolean connected = cluster.network.connects(follower.process.id, leader.process.id);
        boolean answered = connected && follower.process.responsive() && leader.process.responsive();
        silentMillis = answered ? 0 : silentMillis + PING_MILLIS;
        boolean refused = connected && (follower.process.replaced() || leader.process.replaced());
        if (!broken && (refused || silentMillis >= SILENCE_MILLIS)) {
            reset();
        }
        return !broken;
    }

    private void sendToFollower(ToFollower message) {
        if (message instanceof ToFollower.Data data) {
            CopiedBatches sent = CopiedBatches.of(data.batches());
            Batches arriving = cluster.network.tampering(follower.process.id).apply(sent);
            if (arriving.sizeBytes() > 0) {
                follower.send(
                        new ToFollower.Data(data.subscription(), data.followsOffset(), data.highWatermark(), arriving));
            }
        } else {
            follower.send(message);
        }
    }

    private final class End<M> implements Link<M> {
        final BrokerProcess process;
        final Executor loop;
        final Lane inbound;
        Link.@Nullable Receiver<M> receiver;
        boolean closed;

        End(BrokerProcess process, Executor loop, Lane inbound) {
            this.process = process;
            this.loop = loop;
            this.inbound = inbound;
        }

        @Override
        public void send(M message) {
            deliver(() -> receiver.received(message));
        }

        void deliver(Runnable arrival) {
            inbound.execute(() -> {
                if (!broken && !closed) {
                    loop.execute(arrival);
                }
            });
        }

        void close() {
            if (!closed) {
                closed = true;
                loop.execute(() -> {
                    if (receiver != null) {
                        receiver.closed();
                    }
                });
            }
        }
    }
}
