package io.highwater.broker.node;

import io.highwater.broker.coordinator.CoordinatorContext;
import io.highwater.broker.coordinator.CoordinatorHost;
import io.highwater.broker.coordinator.CoordinatorRuntime;
import io.highwater.broker.coordinator.CoordinatorState;
import io.highwater.broker.coordinator.Coordinators;
import io.highwater.broker.coordinator.InternalTopic;
import io.highwater.broker.groups.GroupDirectory;
import io.highwater.broker.groups.GroupLimits;
import io.highwater.broker.groups.GroupMemory;
import io.highwater.broker.groups.GroupProtocol;
import io.highwater.broker.groups.classic.ClassicProtocol;
import io.highwater.broker.groups.consumer.ConsumerProtocol;
import io.highwater.broker.loop.FailStop;
import io.highwater.broker.loop.LocalBroker;
import io.highwater.broker.loop.Loop;
import io.highwater.broker.loop.Loops;
import io.highwater.broker.replication.Link;
import io.highwater.broker.replication.Route;
import io.highwater.broker.stream.ReplicationClient;
import io.highwater.broker.transactions.Call;
import io.highwater.broker.transactions.TransactionCoordinator;
import io.highwater.broker.transactions.Transactions;
import io.highwater.broker.wire.groups.GroupServices;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** Puts the broker's coordinators on its event loops. */
final class Coordination {
    private static final long TICK_MILLIS = 20;

    private final Loops loops;
    private final LocalBroker broker;
    private final MeterRegistry meters;

    Coordination(Loops loops, LocalBroker broker, MeterRegistry meters) {
        this.loops = loops;
        this.broker = broker;
        this.meters = meters;
    }

    GroupServices startGroups(GroupSettings settings) {
        GroupLimits limits = settings.limits();
        GroupMemory memory = new GroupMemory(limits.memoryBytes());
        Gauge.builder("highwater.groups.memory", memory::usedBytes)
                .description("The heap that groups and their offsets hold, as estimated for highwater.groups.memory")
                .baseUnit("bytes")
                .register(meters);
        ClassicProtocol classic = settings.sessions().classic();
        ConsumerProtocol consumer = settings.sessions().consumer();
        List<GroupProtocol<?>> protocols = List.of(classic, consumer);
        return new GroupServices(
                run(InternalTopic.OFFSETS, context -> new GroupDirectory(context, limits, memory, protocols)),
                classic,
                consumer);
    }

    /** @param clients one for each loop, in the same order */
    Transactions startTransactions(
            TransactionSettings settings, GroupServices groups, List<ReplicationClient> clients) {
        Transactions transactions = new Transactions(
                new Surroundings(clients),
                loops.all().stream().map(this::host).toList(),
                groups.coordinators(),
                settings.limits());
        for (Loop loop : loops.all()) {
            tick(loop, transactions.shard(loop.index())::tick);
        }
        return transactions;
    }

    private <S extends CoordinatorState> Coordinators<S> run(
            InternalTopic topic, Function<CoordinatorContext, S> states) {
        CoordinatorRuntime<S> runtime = new CoordinatorRuntime<>(
                broker.id(),
                topic,
                broker::image,
                loops.all().stream().map(this::host).toList(),
                states);
        for (Loop loop : loops.all()) {
            tick(loop, nowMillis -> runtime.tick(loop.index(), nowMillis));
        }
        Gauge.builder("highwater.coordinator.partitions.loading", runtime::loading)
                .description("The partitions of an internal topic that this broker leads but does not serve yet")
                .tag("topic", topic.topicName())
                .register(meters);
        return runtime;
    }

    private static void tick(Loop loop, LongConsumer ticked) {
        Runnable tick = () -> ticked.accept(TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
        loop.eventLoop().scheduleWithFixedDelay(() -> FailStop.run(tick), 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    private CoordinatorHost host(Loop loop) {
        // Netty runs a queued task before it looks at its sockets again, but not a scheduled one.
        Executor nextTurn = task -> loop.eventLoop().schedule(task, 0, TimeUnit.MILLISECONDS);
        return new CoordinatorHost(
                broker.replicas(loop),
                loop::executeVital,
                FailStop.guard(loop::atTurnEnd),
                FailStop.guard(nextTurn),
                System::currentTimeMillis,
                UUID::randomUUID);
    }

    private final class Surroundings implements Transactions.Surroundings {
        private final List<ReplicationClient> clients;

        Surroundings(List<ReplicationClient> clients) {
            this.clients = clients;
        }

        @Override
        public int brokerId() {
            return broker.id();
        }

        @Override
        public Coordinators<TransactionCoordinator> run(Function<CoordinatorContext, TransactionCoordinator> states) {
            return Coordination.this.run(InternalTopic.TRANSACTIONS, states);
        }

        @Override
        public Link<Call.Request> connect(int loop, Route route, Link.Receiver<Call.Response> receiver) {
            return clients.get(loop).call(route, receiver);
        }

        @Override
        public OptionalLong newProducerId() {
            CompletableFuture<Long> id = broker.newProducerId();
            return id.isDone() && !id.isCompletedExceptionally() ? OptionalLong.of(id.join()) : OptionalLong.empty();
        }
    }
}
