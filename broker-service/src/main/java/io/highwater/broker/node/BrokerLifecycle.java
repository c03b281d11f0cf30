package io.highwater.broker.node;

import io.highwater.broker.loop.FailStop;
import io.highwater.kit.isr.StatusSource;
import io.highwater.metadata.status.BrokerStatus;
import io.highwater.metadata.status.CoordinatedTransactions;
import io.highwater.metadata.status.StatusQuery;
import io.highwater.metadata.status.Traffic;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.EventListener;

/** Starts the broker once actuator is up, so that liveness is answered during a long recovery, and stops it first. */
final class BrokerLifecycle implements SmartLifecycle, StatusSource {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerLifecycle.class);

    /** With the rest of the shutdown, this stays within the 10 s that Docker allows, even if the disk hangs. */
    private static final long STOP_SECONDS = 8;

    private final BrokerSettings settings;
    private final RunningBroker.Services services;
    private final AppliedImages images;
    private volatile int managementPort;
    private volatile boolean running;
    private volatile @Nullable RunningBroker broker;

    BrokerLifecycle(BrokerSettings settings, RunningBroker.Services services, AppliedImages images) {
        this.settings = settings;
        this.services = services;
        this.images = images;
    }

    @EventListener
    void webServerStarted(WebServerInitializedEvent event) {
        managementPort = event.getWebServer().getPort();
    }

    @Override
    public void start() {
        running = true;
        new Thread(() -> FailStop.run(this::recoverAndJoin), "recovery").start();
    }

    @Override
    public void stop() {
        running = false;
        RunningBroker started = broker;
        CompletableFuture<?> deadline = CompletableFuture.runAsync(
                () -> FailStop.halt("Its logs were not closed within " + STOP_SECONDS
                        + " s. The next start recovers them from the journal."),
                CompletableFuture.delayedExecutor(STOP_SECONDS, TimeUnit.SECONDS));
        try {
            if (started != null) {
                started.stop();
            }
        } catch (IOException e) {
            LOG.error("The logs were not closed cleanly. The next start recovers them from the journal.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            deadline.cancel(false);
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int brokerId() {
        return settings.nodeId();
    }

    @Override
    public CompletableFuture<BrokerStatus> status(StatusQuery query) {
        RunningBroker started = broker;
        long imageVersion = images.image().version();
        return started == null || !running
                ? CompletableFuture.completedFuture(new BrokerStatus(brokerId(), imageVersion, false, List.of()))
                : started.status(query).thenApply(all -> new BrokerStatus(brokerId(), imageVersion, true, all));
    }

    @Override
    public CompletableFuture<CoordinatedTransactions> transactions(CoordinatedTransactions.Query query) {
        RunningBroker started = broker;
        return started == null || !running
                ? CompletableFuture.completedFuture(new CoordinatedTransactions(List.of(), List.of()))
                : started.transactions().open(query);
    }

    @Override
    public Traffic traffic() {
        return new Traffic(
                System.currentTimeMillis(),
                counted("bytes", "in"),
                counted("bytes", "out"),
                counted("records", "in"),
                counted("records", "out"));
    }

    List<String> lostChunks() {
        RunningBroker started = broker;
        return started == null ? List.of() : started.lostChunks();
    }

    /** There is no counter until the broker listens. */
    private long counted(String unit, String direction) {
        Counter counter = services.meters()
                .find("highwater.kafka." + unit)
                .tag("direction", direction)
                .counter();
        return counter == null ? 0 : (long) counter.count();
    }

    private void recoverAndJoin() {
        try {
            broker = new RunningBroker(settings, managementPort, services, images);
        } catch (IOException e) {
            FailStop.halt(Objects.requireNonNullElse(e.getMessage(), e.toString()));
        }
    }
}
