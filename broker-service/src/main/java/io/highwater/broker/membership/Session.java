package io.highwater.broker.membership;

import io.highwater.metadata.Broker;
import io.highwater.metadata.Change;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import io.highwater.metadata.refusal.ErrorCode;
import io.highwater.metadata.refusal.Refusal;
import io.highwater.storage.Outcome;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One process's session with the controller: it registers, heartbeats, and lets through only the images that this
 * process may act on. A plain state machine, called on one thread.
 */
public final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final long HEARTBEAT_MILLIS = 250;
    private static final long RETRY_MILLIS = 50;

    /** A dead predecessor is fenced within seconds, so one that outlasts this is alive. */
    private static final long PREDECESSOR_MILLIS = 30_000;

    /** What a session brings about. Answers come later, on the session's thread. */
    public interface Effects {
        <R extends Reply> void ask(Command<R> command, Outcome<R> outcome);

        /** Binds the data directory to the controllers' history, durably, before it returns. */
        void pin(UUID historyId);

        /** Hands an image to the replicas, and tells {@link Session#applied} once all have acted on it. */
        void apply(ClusterImage image);

        /** This process must not go on. */
        void fail(String reason);

        /** The broker was removed from the cluster. Neither this process nor a later one on its data may go on. */
        void removed();
    }

    private final Command.RegisterBroker registration;
    private final Effects effects;
    private Reply.@Nullable Registered registered;
    private ClusterImage newest = ClusterImage.EMPTY;
    private Command.Heartbeat.Intent intent = Command.Heartbeat.Intent.SERVE;
    private Runnable whenHeard = () -> {};
    private long handedOverVersion;
    private long appliedVersion;
    private boolean asking;
    private long nowMillis;
    private long dueMillis = Long.MIN_VALUE;
    private long duplicateSinceMillis = Long.MAX_VALUE;
    private @Nullable ErrorCode lastError;
    private boolean foreignHistory;
    private boolean live;

    public Session(Command.RegisterBroker registration, Effects effects) {
        this.registration = registration;
        this.effects = effects;
    }

    public void tick(long monotonicMillis) {
        nowMillis = monotonicMillis;
        if (asking || nowMillis < dueMillis) {
            return;
        }
        if (registered == null) {
            ask(registration.havingSeen(newest.version()), this::registered);
        } else {
            Runnable heard = whenHeard;
            ask(
                    new Command.Heartbeat(registration.brokerId(), registered.brokerEpoch(), appliedVersion, intent),
                    done -> heard.run());
        }
    }

    /** How long after the last tick the next is needed, unless something else is called first. */
    public long restMillis() {
        return asking ? HEARTBEAT_MILLIS : dueMillis - nowMillis;
    }

    /** The controller's newest image. */
    public void offer(ClusterImage image) {
        newest = image;
        Change.ClusterFormed identity = image.identity();
        if (registered == null || identity == null) {
            return;
        }
        if (!identity.historyId().equals(registered.historyId())) {
            // Acting on it would delete every topic that those controllers have never heard of.
            if (!foreignHistory) {
                LOG.error(
                        "The controllers have started again from nothing. This broker keeps its data and its last"
                                + " metadata, and ignores them. Bring back the controllers' data directories, or restore the metadata.");
            }
            foreignHistory = true;
            return;
        }
        foreignHistory = false;
        // Controllers whose directories were put back from old copies can offer an older image of the same history.
        if (image.version() < registered.imageVersion() || image.version() <= handedOverVersion) {
            return;
        }
        Broker self = image.broker(registration.brokerId());
        if (self != null && self.epoch() == registered.brokerEpoch()) {
            handedOverVersion = image.version();
            if (live && !self.live() && intent == Command.Heartbeat.Intent.SERVE) {
                LOG.warn(
                        "The controller has fenced this broker, because it heard no heartbeat in time. It rejoins now");
            }
            live = self.live();
            effects.apply(image);
        } else if (image.spent(registration.directoryId())) {
            effects.removed();
        } else {
            effects.fail("Another process has registered as broker " + registration.brokerId()
                    + ". Give each broker a highwater.node-id of its own.");
        }
    }

    public void applied(ClusterImage image) {
        appliedVersion = Math.max(appliedVersion, image.version());
        Broker self = image.broker(registration.brokerId());
        if (self != null && !self.live() && intent == Command.Heartbeat.Intent.SERVE) {
            hurry();
        }
    }

    /** @param heard runs whenever the controller has acted on a heartbeat with this intent */
    public void intend(Command.Heartbeat.Intent next, Runnable heard) {
        intent = next;
        whenHeard = heard;
        hurry();
    }

    private void registered(Reply.Registered reply) {
        effects.pin(reply.historyId());
        registered = reply;
        LOG.info("Registered as broker {} in epoch {}", registration.brokerId(), reply.brokerEpoch());
        offer(newest);
    }

    private void hurry() {
        dueMillis = Long.MIN_VALUE;
        tick(nowMillis);
    }

    private <R extends Reply> void ask(Command<R> command, Consumer<R> accepted) {
        asking = true;
        dueMillis = nowMillis + HEARTBEAT_MILLIS;
        effects.ask(command, new Outcome<>() {
            @Override
            public void succeeded(R reply) {
                if (lastError != null && registered != null) {
                    LOG.info("Heartbeats are accepted again");
                }
                asking = false;
                lastError = null;
                accepted.accept(reply);
                tick(nowMillis);
            }

            @Override
            public void refused(Refusal refusal) {
                asking = false;
                dueMillis = nowMillis + RETRY_MILLIS;
                Session.this.refused(refusal);
            }
        });
    }

    private void refused(Refusal refusal) {
        ErrorCode error = refusal.code();
        if (registered == null && error == ErrorCode.STALE_BROKER_EPOCH) {
            // The usual answer to a start that is quicker than its first image.
            return;
        }
        if (error == ErrorCode.DUPLICATE_BROKER_REGISTRATION) {
            duplicateSinceMillis = Math.min(duplicateSinceMillis, nowMillis);
            if (nowMillis - duplicateSinceMillis > PREDECESSOR_MILLIS) {
                effects.fail(refusal.getMessage());
            }
        } else if (registered == null && error == ErrorCode.BROKER_ID_NOT_REGISTERED) {
            effects.removed();
        } else if (registered == null && error != ErrorCode.NOT_CONTROLLER) {
            effects.fail(refusal.getMessage());
        }
        if (error != lastError) {
            lastError = error;
            LOG.warn(
                    "{} was not accepted: {}",
                    registered == null ? "Registration" : "A heartbeat",
                    refusal.getMessage());
        }
    }
}
