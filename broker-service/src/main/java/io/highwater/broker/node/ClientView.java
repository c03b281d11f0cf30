package io.highwater.broker.node;

import io.highwater.broker.loop.DiskUsage;
import io.highwater.broker.loop.LocalBroker;
import io.highwater.broker.loop.Loop;
import io.highwater.broker.membership.ProducerIds;
import io.highwater.broker.replication.Replicas;
import io.highwater.kit.controller.AdminCommands;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** The broker as the Kafka listener sees it. */
final class ClientView implements LocalBroker {
    private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(10);

    private final int id;
    private final Shards shards;
    private final AppliedImages images;
    private final AdminCommands commands;
    private final ProducerIds producerIds;
    private final DataDirectory directory;

    ClientView(BrokerSettings settings, Shards shards, AppliedImages images, AdminCommands commands) {
        id = settings.nodeId();
        directory = new DataDirectory(settings, shards);
        this.shards = shards;
        this.images = images;
        this.commands = commands;
        producerIds = new ProducerIds(() -> commands.send(
                new Command.AllocateProducerIds(
                        id, Objects.requireNonNull(images.image().broker(id)).epoch()),
                COMMAND_TIMEOUT));
    }

    /** Called once the broker has an image. */
    void prepare() {
        producerIds.stockUp();
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public Replicas replicas(Loop loop) {
        return shards.all().get(loop.index());
    }

    @Override
    public ClusterImage image() {
        return images.image();
    }

    @Override
    public CompletableFuture<ClusterImage> imageAt(long version) {
        return images.at(version);
    }

    @Override
    public <R extends Reply> CompletableFuture<R> command(Command<R> command) {
        return commands.send(command, COMMAND_TIMEOUT);
    }

    @Override
    public CompletableFuture<DiskUsage> diskUsage() {
        return directory.usage();
    }

    @Override
    public CompletableFuture<Long> newProducerId() {
        return producerIds.take();
    }
}
