package io.highwater.broker.loop;

import io.highwater.broker.replication.Replicas;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import java.util.concurrent.CompletableFuture;

/** This broker, as the Kafka listener sees it. Safe on any thread, and nothing here blocks. */
public interface LocalBroker {
    int id();

    /** The replicas of a loop, to be called only on that loop. */
    Replicas replicas(Loop loop);

    /** The newest image that every loop has acted on. */
    ClusterImage image();

    /** Completes once {@link #image()} has at least this version. */
    CompletableFuture<ClusterImage> imageAt(long version);

    /** Sends an admin command to the controller. Fails with a {@link Refusal}: NOT_CONTROLLER if none answers. */
    <R extends Reply> CompletableFuture<R> command(Command<R> command);

    CompletableFuture<DiskUsage> diskUsage();

    /** A producer id that was never handed out before. Fails with a {@link Refusal} if none can be had now. */
    CompletableFuture<Long> newProducerId();
}
