package io.highwater.broker.route;

import io.highwater.broker.replication.Replicas;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.PartitionId;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** The way from one event loop, the home of some connections, to every shard of replicas. A shard is a loop's share. */
public interface Router {
    /** An image that every shard has acted on. */
    ClusterImage image();

    int shardOf(PartitionId partition);

    /** Called at home. The work runs at once if the shard is home's own; work for one shard keeps its order. */
    void toShard(int shard, Consumer<Replicas> work);

    /** Called on the shard's loop. The task runs at once if that is home; tasks from one shard keep their order. */
    void toHome(int shard, Runnable task);

    /** Called at home. Runs the task there once this turn's other work is done. */
    void atTurnEnd(Runnable task);

    /** Called at home. Runs the task there later, unless it is cancelled. */
    Future<?> after(long delayMillis, Runnable task);

    /** Queues a task at home, from any thread. */
    void post(Runnable task);
}
