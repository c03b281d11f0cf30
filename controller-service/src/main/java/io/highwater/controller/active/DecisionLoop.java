package io.highwater.controller.active;

import io.highwater.controller.access.UserUpkeep;
import io.highwater.controller.quorum.Quorum;
import io.highwater.controller.rules.ActiveController;
import io.highwater.controller.rules.RuleSettings;
import io.highwater.kit.DaemonThreads;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that decides. It runs the rules while this controller leads the Raft group, and waits for nothing. */
public final class DecisionLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DecisionLoop.class);
    private static final long TICK_MILLIS = 50;

    private final String clusterId;
    private final RuleSettings settings;
    private final UserUpkeep users;
    private final Quorum quorum;
    private final ChangeFeed feed;
    private final ChangeReport report;
    private final Consumer<Throwable> onFailure;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("decisions"));
    private final long startMillis = nowMillis();
    private @Nullable Spell spell;
    private volatile boolean closed;

    /** @param settings with the grace that applies just after this process has started */
    public DecisionLoop(
            String clusterId,
            RuleSettings settings,
            UserUpkeep users,
            Quorum quorum,
            ChangeFeed feed,
            ChangeReport report,
            Consumer<Throwable> onFailure) {
        this.clusterId = clusterId;
        this.settings = settings;
        this.users = users;
        this.quorum = quorum;
        this.feed = feed;
        this.report = report;
        this.onFailure = onFailure;
    }

    public void start() {
        thread.scheduleWithFixedDelay(() -> turn(() -> {}), 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Fails with a {@link Refusal}: NOT_CONTROLLER, at once, unless this controller is the active one. */
    public <R extends Reply> CompletableFuture<R> submit(Command<R> command) {
        CompletableFuture<CompletableFuture<R>> submitted = new CompletableFuture<>();
        enqueue(() -> submitted.complete(
                spell == null
                        ? CompletableFuture.failedFuture(ActiveController.notActive())
                        : spell.controller.submit(command, nowMillis())));
        return closed ? CompletableFuture.failedFuture(ActiveController.notActive()) : submitted.thenCompose(it -> it);
    }

    private void enqueue(Runnable work) {
        try {
            thread.execute(() -> turn(work));
        } catch (RejectedExecutionException e) {
            LOG.debug("The controller has closed", e);
        }
    }

    private void turn(Runnable work) {
        try {
            followLeadership();
            work.run();
            if (spell != null) {
                appendNext(spell);
            }
        } catch (RuntimeException | Error e) {
            // The executor would swallow it and stop the ticks, and no silent broker would be fenced again.
            closed = true;
            onFailure.accept(e);
        }
    }

    private void followLeadership() {
        OptionalLong term = closed ? OptionalLong.empty() : quorum.leadingTerm();
        if (spell != null && !term.equals(OptionalLong.of(spell.term))) {
            end(spell, closed ? "it is stopping" : "it no longer leads the controllers");
        }
        // An entry of this controller's last spell can reach the log after the present one has begun.
        if (spell != null && !spell.appending && quorum.image().version() != spell.version()) {
            end(spell, "an earlier entry changed the metadata");
        }
        if (spell == null && term.isPresent()) {
            spell = begin(term.getAsLong());
        }
    }

    private Spell begin(long term) {
        long now = nowMillis();
        // Brokers that start along with this process need longer to find it than ones that only change controllers.
        boolean justStarted = now - startMillis < settings.graceMillis();
        long graceMillis = justStarted ? settings.graceMillis() : 2 * settings.sessionTimeoutMillis();
        ClusterImage image = quorum.image();
        ActiveController controller = new ActiveController(
                settings.withGrace(graceMillis), image, new Change.ClusterFormed(clusterId, UUID.randomUUID()), now);
        controller.startFrom(quorum.restored());
        controller.beginWith(users::changes);
        BrokerWatches watches =
                new BrokerWatches(image, broker -> enqueue(() -> controller.refusedProbe(broker.id(), broker.epoch())));
        LOG.info("Controller {} is active, in term {} at metadata version {}", quorum.nodeId(), term, image.version());
        feed.serve(quorum::image);
        return new Spell(term, controller, watches);
    }

    private void end(Spell ended, String reason) {
        spell = null;
        feed.suspend();
        ended.watches.close();
        ended.controller.resign();
        LOG.info("Controller {} is no longer active: {}", quorum.nodeId(), reason);
    }

    private void appendNext(Spell current) {
        ChangeSet entry = current.controller.nextEntry(nowMillis(), System.currentTimeMillis());
        if (entry != null) {
            current.appending = true;
            quorum.append(entry).whenComplete((done, failure) -> enqueue(() -> appended(current, entry, failure)));
        }
    }

    private void appended(Spell of, ChangeSet entry, @Nullable Throwable failure) {
        if (!of.equals(spell)) {
            return;
        }
        if (failure != null) {
            end(of, "an entry was not committed (" + failure.getMessage() + ")");
            return;
        }
        ClusterImage before = of.controller.image();
        of.appending = false;
        of.controller.committed();
        of.watches.follow(of.controller.image());
        report.committed(before, entry, of.controller.image());
    }

    private static long nowMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    @Override
    public void close() {
        closed = true;
        // One last turn sees that, and resigns.
        enqueue(() -> {});
        thread.shutdown();
        try {
            thread.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** One unbroken time as the active controller. */
    private static final class Spell {
        final long term;
        final ActiveController controller;
        final BrokerWatches watches;
        boolean appending;

        Spell(long term, ActiveController controller, BrokerWatches watches) {
            this.term = term;
            this.controller = controller;
            this.watches = watches;
        }

        long version() {
            return controller.image().version();
        }
    }
}
