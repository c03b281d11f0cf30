package io.highwater.broker.transactions;

import io.highwater.broker.coordinator.CoordinatorContext;
import io.highwater.broker.coordinator.CoordinatorHost;
import io.highwater.broker.coordinator.Coordinators;
import io.highwater.broker.groups.Committer;
import io.highwater.broker.groups.GroupDirectory;
import io.highwater.broker.groups.OffsetCommit;
import io.highwater.broker.groups.Stager;
import io.highwater.broker.replication.Link;
import io.highwater.broker.replication.Route;
import io.highwater.metadata.PartitionId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A broker's part in transactions, as requests reach it from any thread. */
public final class Transactions {
    private final Surroundings broker;
    private final List<CoordinatorHost> hosts;
    private final Coordinators<GroupDirectory> groups;
    private final Coordinators<TransactionCoordinator> coordinators;
    private final Endings endings = new Endings();
    private final List<TransactionShard> shards = new ArrayList<>();

    /** What transactions need of their broker. */
    public interface Surroundings {
        int brokerId();

        /** Runs a coordinator for each partition of the transactions' topic that this broker leads. */
        Coordinators<TransactionCoordinator> run(Function<CoordinatorContext, TransactionCoordinator> states);

        /** Opens a stream from one of this broker's loops to another broker. Called on that loop. */
        Link<Call.Request> connect(int loop, Route route, Link.Receiver<Call.Response> receiver);

        /** An id that was never used, or none while there is none in stock. */
        OptionalLong newProducerId();
    }

    /** @param hosts the broker's loops, in order */
    public Transactions(
            Surroundings broker,
            List<CoordinatorHost> hosts,
            Coordinators<GroupDirectory> groups,
            TransactionLimits limits) {
        this.broker = broker;
        this.hosts = hosts;
        this.groups = groups;
        List<Calls> calls = new ArrayList<>();
        for (CoordinatorHost host : hosts) {
            int loop = calls.size();
            calls.add(new Calls((route, receiver) -> connect(loop, route, receiver), host.replicas()::image));
        }
        AtomicInteger enlisted = new AtomicInteger();
        coordinators = broker.run(context -> new TransactionCoordinator(
                context,
                limits,
                enlisted,
                calls.get(context.partition().shard(hosts.size())),
                broker::newProducerId,
                endings));
        for (int loop = 0; loop < hosts.size(); loop++) {
            shards.add(new TransactionShard(hosts.get(loop), calls.get(loop), coordinators, groups));
        }
    }

    public Coordinators<TransactionCoordinator> coordinators() {
        return coordinators;
    }

    public Endings endings() {
        return endings;
    }

    /** To be used only on that loop. */
    public TransactionShard shard(int loop) {
        return shards.get(loop);
    }

    /** To be used only on the partition's loop. */
    public TransactionShard shardOf(PartitionId partition) {
        return shards.get(partition.shard(shards.size()));
    }

    /** Runs the work on the partition's loop. What it throws fails the future. */
    public <T> CompletableFuture<T> on(PartitionId partition, Function<TransactionShard, CompletableFuture<T>> work) {
        Executor loop = hosts.get(partition.shard(hosts.size())).loop();
        return CompletableFuture.completedFuture(shardOf(partition)).thenComposeAsync(work, loop);
    }

    /**
     * Makes offsets pending until the producer's transaction ends. The committer is checked in the same step, so that no
     * partition can move to another member in between.
     *
     * @param groupPartition where the group's offsets are kept
     * @return as {@link io.highwater.broker.groups.Offsets#commit}
     */
    public CompletableFuture<BitSet> stageOffsets(
            Writer writer,
            ProducerIdentity producer,
            PartitionId groupPartition,
            String groupId,
            Committer committer,
            List<OffsetCommit> commits) {
        CompletableFuture<Long> lastEnded = writer.addsPartitions()
                ? CompletableFuture.completedFuture(-1L)
                : groups.read(
                        groupId,
                        (directory, answer) -> answer.send(directory.offsets().lastSettled(producer.id())));
        return on(groupPartition, shard -> shard.enlist(writer, producer, groupPartition))
                .thenCompose(number -> lastEnded.thenCompose(last -> groups.write(groupId, (directory, answer) -> {
                    directory.offsets().requireOpen(producer.id(), writer.number(number, last));
                    answer.send(directory
                            .offsets()
                            .stage(groupId, committer, new Stager(producer.id(), producer.epoch(), number), commits));
                })));
    }

    /** A call to this very broker needs no socket. */
    private Link<Call.Request> connect(int loop, Route route, Link.Receiver<Call.Response> receiver) {
        if (route.leader() != broker.brokerId()) {
            return broker.connect(loop, route, receiver);
        }
        Executor here = hosts.get(loop).loop();
        Executor there = hosts.get(route.shard()).loop();
        Link.Receiver<Call.Request> callee =
                shard(route.shard()).accept(response -> here.execute(() -> receiver.received(response)));
        return request -> there.execute(() -> callee.received(request));
    }
}
