package io.highwater.systemtests.simulation;

import io.highwater.broker.coordinator.CoordinatorHost;
import io.highwater.broker.membership.Session;
import io.highwater.broker.replication.Link;
import io.highwater.broker.replication.LogPolicy;
import io.highwater.broker.replication.Peers;
import io.highwater.broker.replication.ReplicaShard;
import io.highwater.broker.replication.Route;
import io.highwater.broker.replication.ToFollower;
import io.highwater.broker.replication.ToLeader;
import io.highwater.metadata.BrokerAddresses;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Endpoint;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import io.highwater.metadata.settings.TopicSettings;
import io.highwater.storage.LogStore;
import io.highwater.storage.Outcome;
import io.highwater.storage.PartitionLog;
import io.highwater.storage.StoreExecutors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** One start of a broker: the production store, shards and session, wired as in the real one but on simulated threads. */
final class BrokerProcess implements Session.Effects {
    static final String LISTENER = "client";
    private static final long SHARD_TICK_MILLIS = 20;
    private static final long SESSION_TICK_MILLIS = 25;
    private static final long SHARD_COMMAND_MILLIS = 2_000;
    private static final long SESSION_COMMAND_MILLIS = 1_000;

    final int id;
    final UUID processId;
    private final Cluster cluster;
    private final Machine machine;
    private final ProcessThreads threads;
    private final List<Lane> loops = new ArrayList<>();
    private final List<ReplicaShard> shards = new ArrayList<>();
    private final Lane sessionThread;
    private final Lane images;
    private final LogStore store;
    private final Session session;
    private boolean alive = true;

    BrokerProcess(Cluster cluster, Machine machine) throws IOException {
        this.cluster = cluster;
        this.machine = machine;
        id = machine.id;
        threads = new ProcessThreads(cluster.scheduler, machine, () -> alive);
        processId = cluster.scheduler.nextId();
        for (int i = 0; i < cluster.shape.shards(); i++) {
            int index = i;
            loops.add(threads.thread(() -> cluster.invariants.observe(id, logs(index))));
        }
        sessionThread = threads.thread(() -> {});
        images = new Lane(
                cluster.scheduler,
                () -> cluster.network.latencyMillis(Network.CONTROLLER, id),
                () -> alive && !machine.hearsOfMetadata(),
                Runnable::run);
        store = machine.openStore(
                new StoreExecutors(loops, threads.diskThread(), threads.diskThread(), threads.diskThread()));
        for (int i = 0; i < loops.size(); i++) {
            int index = i;
            ReplicaShard shard = new ReplicaShard(
                    id,
                    partition -> partition.shard(loops.size()) == index,
                    cluster.shape.limits(),
                    store.shard(index),
                    new ShardPeers(index),
                    loop(index));
            shards.add(shard);
            threads.every(SHARD_TICK_MILLIS, loop(index), now -> shard.tick(now, now));
        }
        session = new Session(registration(), this);
        threads.every(SESSION_TICK_MILLIS, sessionThread, session::tick);
        offer(cluster.controller.image());
    }

    static String rackOf(int brokerId) {
        return "rack-" + brokerId;
    }

    LogStore store() {
        return store;
    }

    Executor loop(int index) {
        return loops.get(index);
    }

    ReplicaShard shard(int index) {
        return shards.get(index);
    }

    /** Its loops, as coordinators see them. */
    List<CoordinatorHost> hosts() {
        Scheduler scheduler = cluster.scheduler;
        return IntStream.range(0, loops.size())
                .mapToObj(index -> new CoordinatorHost(
                        shard(index), loop(index), loop(index), loop(index), scheduler::nowMillis, scheduler::nextId))
                .toList();
    }

    void tick(int loop, LongConsumer ticked) {
        threads.every(SHARD_TICK_MILLIS, loop(loop), ticked);
    }

    ReplicaShard shardOf(PartitionId partition) {
        return shard(partition.shard(shards.size()));
    }

    /** Runs a client's request on the partition's loop. */
    void serve(PartitionId partition, Consumer<ReplicaShard> request) {
        loop(partition.shard(shards.size())).execute(() -> request.accept(shardOf(partition)));
    }

    List<PartitionLog> logs() {
        return IntStream.range(0, loops.size())
                .boxed()
                .flatMap(index -> logs(index).stream())
                .toList();
    }

    PartitionLog log(PartitionId partition) {
        return logs().stream()
                .filter(log -> log.partition().equals(partition))
                .findFirst()
                .orElseThrow(() -> new Violation(partition, "broker %d has no log", id));
    }

    boolean responsive() {
        return alive && !machine.paused.holds();
    }

    /** Whether a later process listens at its address. */
    boolean replaced() {
        return !alive && machine.process() != null;
    }

    boolean drained() {
        return shards.stream().allMatch(ReplicaShard::drained);
    }

    void intend(Command.Heartbeat.Intent intent, Runnable heard) {
        sessionThread.execute(() -> session.intend(intent, heard));
    }

    /** Nothing that it had queued runs any more. */
    void end() {
        alive = false;
        cluster.scheduler.unblock();
    }

    /** A broker that is behind may be sent several changes at once, and so skip versions. */
    void offer(ClusterImage image) {
        images.execute(() -> {
            if (image == cluster.controller.image() || (!machine.skipsVersions && cluster.scheduler.chance(0.5))) {
                sessionThread.execute(() -> session.offer(image));
            }
        });
    }

    @Override
    public <R extends Reply> void ask(Command<R> command, Outcome<R> outcome) {
        cluster.calls.ask(id, command, SESSION_COMMAND_MILLIS, sessionThread, outcome);
    }

    @Override
    public void pin(UUID historyId) {
        try {
            store.pinMetadataHistory(historyId);
        } catch (IOException e) {
            machine.diskFailed(e);
        }
    }

    @Override
    public void apply(ClusterImage image) {
        AtomicInteger waiting = new AtomicInteger(shards.size());
        for (int i = 0; i < shards.size(); i++) {
            int index = i;
            loop(index).execute(() -> {
                List<PartitionLog> dropped = new ArrayList<>(logs(index));
                shard(index).apply(image);
                dropped.removeAll(logs(index));
                dropped.forEach(log -> cluster.invariants.dropped(id, log.partition()));
                // Smaller than a topic's settings may ask for.
                for (PartitionLog log : logs(index)) {
                    TopicSettings topic =
                            TopicSettings.of(image.topic(log.partition().topicId()));
                    log.configure(LogPolicy.of(topic).withSegmentBytes(cluster.shape.segmentBytes()));
                }
                if (waiting.decrementAndGet() == 0) {
                    sessionThread.execute(() -> session.applied(image));
                }
            });
        }
    }

    @Override
    public void removed() {
        fail("It was removed from the cluster");
    }

    @Override
    public void fail(String reason) {
        machine.exit(reason);
    }

    private Collection<PartitionLog> logs(int shard) {
        return store.shard(shard).logs();
    }

    private Command.RegisterBroker registration() {
        Endpoint address = new Endpoint("broker-" + id, 1);
        return new Command.RegisterBroker(
                SimulatedController.CLUSTER_ID,
                store.metadataHistory().orElse(null),
                id,
                processId,
                store.directoryId(),
                new BrokerAddresses(Map.of(LISTENER, address), address, address),
                rackOf(id),
                loops.size(),
                logs().stream()
                        .filter(PartitionLog::damaged)
                        .map(PartitionLog::partition)
                        .toList(),
                0);
    }

    private final class ShardPeers implements Peers {
        private final int shard;

        ShardPeers(int shard) {
            this.shard = shard;
        }

        @Override
        public Link<ToLeader> connect(Route route, Link.Receiver<ToFollower> receiver) {
            return SimulatedStream.open(cluster, BrokerProcess.this, shard, route, receiver);
        }

        @Override
        public <R extends Reply> void ask(Command<R> command, Outcome<R> outcome) {
            cluster.calls.ask(id, command, SHARD_COMMAND_MILLIS, loop(shard), outcome);
        }
    }
}
