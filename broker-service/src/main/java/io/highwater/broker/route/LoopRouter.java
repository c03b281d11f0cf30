package io.highwater.broker.route;

import io.highwater.broker.loop.LocalBroker;
import io.highwater.broker.loop.Loop;
import io.highwater.broker.loop.Loops;
import io.highwater.broker.replication.Replicas;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.PartitionId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes between real event loops. What one loop has for another in a turn crosses as one message. */
public final class LoopRouter implements Router {
    private static final Logger LOG = LoggerFactory.getLogger(LoopRouter.class);

    private final Loops loops;
    private final Loop home;
    private final LocalBroker broker;
    private final List<Route> routes;

    public LoopRouter(Loops loops, Loop home, LocalBroker broker) {
        this.loops = loops;
        this.home = home;
        this.broker = broker;
        this.routes = loops.all().stream()
                .map(owner -> new Route(owner, new Crossing(home, owner), new Crossing(owner, home)))
                .toList();
    }

    @Override
    public ClusterImage image() {
        return broker.image();
    }

    @Override
    public int shardOf(PartitionId partition) {
        return loops.ownerOf(partition).index();
    }

    @Override
    public void toShard(int shard, Consumer<Replicas> work) {
        Route route = routes.get(shard);
        if (shard == home.index()) {
            work.accept(broker.replicas(home));
        } else {
            route.out().add(() -> work.accept(broker.replicas(route.owner())));
        }
    }

    @Override
    public void toHome(int shard, Runnable task) {
        if (shard == home.index()) {
            runAlone(task);
        } else {
            routes.get(shard).back().add(task);
        }
    }

    @Override
    public void atTurnEnd(Runnable task) {
        home.atTurnEnd(() -> runAlone(task));
    }

    @Override
    public Future<?> after(long delayMillis, Runnable task) {
        return home.eventLoop().schedule(() -> runAlone(task), delayMillis, TimeUnit.MILLISECONDS);
    }

    @Override
    public void post(Runnable task) {
        home.execute(task);
    }

    /** A fault in one client's work must not cost other clients theirs, or reach the replicas that called back. */
    private static void runAlone(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("A client's request failed unexpectedly", e);
        }
    }

    private record Route(Loop owner, Crossing out, Crossing back) {}

    /** The tasks that one loop has saved up for another. Touched only by the sending loop. */
    private static final class Crossing {
        private final Loop from;
        private final Loop to;
        private List<Runnable> tasks = new ArrayList<>();

        Crossing(Loop from, Loop to) {
            this.from = from;
            this.to = to;
        }

        void add(Runnable task) {
            if (tasks.isEmpty()) {
                from.atTurnEnd(this::send);
            }
            tasks.add(task);
        }

        private void send() {
            List<Runnable> sent = tasks;
            tasks = new ArrayList<>();
            to.execute(() -> sent.forEach(LoopRouter::runAlone));
        }
    }
}
