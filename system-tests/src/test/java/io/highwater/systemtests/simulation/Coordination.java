package io.highwater.systemtests.simulation;

import io.highwater.broker.coordinator.CoordinatorContext;
import io.highwater.broker.coordinator.CoordinatorHost;
import io.highwater.broker.coordinator.CoordinatorRuntime;
import io.highwater.broker.coordinator.CoordinatorState;
import io.highwater.broker.coordinator.Coordinators;
import io.highwater.broker.coordinator.InternalTopic;
import io.highwater.broker.groups.GroupDirectory;
import io.highwater.broker.groups.GroupLimits;
import io.highwater.broker.groups.GroupMemory;
import io.highwater.broker.replication.Link;
import io.highwater.broker.replication.Route;
import io.highwater.broker.transactions.Call;
import io.highwater.broker.transactions.TransactionCoordinator;
import io.highwater.broker.transactions.TransactionLimits;
import io.highwater.broker.transactions.Transactions;
import io.highwater.metadata.ClusterImage;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs the production coordinators of groups and transactions in every broker of a simulated cluster. */
final class Coordination {
    private static final long DAY_MILLIS = 86_400_000;
    private static final GroupLimits GROUPS = new GroupLimits(DAY_MILLIS, DAY_MILLIS, 100, 1 << 20);
    private static final TransactionLimits TRANSACTIONS =
            new TransactionLimits(DAY_MILLIS, DAY_MILLIS, 1 << 20, 60_000);

    final CallNetwork calls;
    private final Cluster cluster;
    private final Map<BrokerProcess, Node> nodes = new IdentityHashMap<>();
    /** Above those of the idempotent producers. */
    private long nextProducerId = 1L << 40;

    /** The internal topics have a partition for each list of replicas: fifty would only slow the run down. */
    Coordination(Cluster cluster, List<List<Integer>> transactionReplicas, List<List<Integer>> offsetReplicas) {
        this.cluster = cluster;
        calls = new CallNetwork(cluster, this);
        cluster.plantTopic(InternalTopic.TRANSACTIONS.topicName(), transactionReplicas);
        cluster.plantTopic(InternalTopic.OFFSETS.topicName(), offsetReplicas);
        cluster.inEveryProcess(process -> nodes.put(process, new Node(process)));
    }

    Transactions transactions(BrokerProcess process) {
        return nodes.get(process).transactions;
    }

    Coordinators<GroupDirectory> groups(BrokerProcess process) {
        return nodes.get(process).groups;
    }

    private final class Node implements Transactions.Surroundings {
        final BrokerProcess process;
        final List<CoordinatorHost> hosts;
        final Coordinators<GroupDirectory> groups;
        final Transactions transactions;

        Node(BrokerProcess process) {
            this.process = process;
            hosts = process.hosts();
            GroupMemory memory = new GroupMemory(GROUPS.memoryBytes());
            groups = run(InternalTopic.OFFSETS, context -> new GroupDirectory(context, GROUPS, memory, List.of()));
            transactions = new Transactions(this, hosts, groups, TRANSACTIONS);
            for (int loop = 0; loop < hosts.size(); loop++) {
                transactions.shard(loop).tick(cluster.scheduler.nowMillis());
                process.tick(loop, transactions.shard(loop)::tick);
            }
        }

        @Override
        public int brokerId() {
            return process.id;
        }

        @Override
        public Coordinators<TransactionCoordinator> run(Function<CoordinatorContext, TransactionCoordinator> states) {
            return run(InternalTopic.TRANSACTIONS, states);
        }

        @Override
        public Link<Call.Request> connect(int loop, Route route, Link.Receiver<Call.Response> receiver) {
            return calls.connect(process, loop, route, receiver);
        }

        @Override
        public OptionalLong newProducerId() {
            return OptionalLong.of(nextProducerId++);
        }

        private <S extends CoordinatorState> Coordinators<S> run(
                InternalTopic topic, Function<CoordinatorContext, S> states) {
            CoordinatorRuntime<S> runtime = new CoordinatorRuntime<>(process.id, topic, this::image, hosts, states);
            IntStream.range(0, hosts.size()).forEach(loop -> process.tick(loop, now -> runtime.tick(loop, now)));
            return runtime;
        }

        private ClusterImage image() {
            return hosts.stream()
                    .map(host -> host.replicas().image())
                    .min(Comparator.comparingLong(ClusterImage::version))
                    .orElseThrow();
        }
    }
}
