package io.highwater.broker.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.BrokerAddresses;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Endpoint;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import io.highwater.metadata.refusal.ErrorCode;
import io.highwater.metadata.refusal.Refusal;
import io.highwater.storage.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** How long a starting broker puts up with a controller that will not register it. */
class SessionTest {
    private static final Endpoint ENDPOINT = new Endpoint("127.0.0.1", 1);

    private final Queue<Outcome<?>> unanswered = new ArrayDeque<>();
    private final List<String> failures = new ArrayList<>();
    private final Session session = new Session(
            new Command.RegisterBroker(
                    "cluster",
                    null,
                    1,
                    UUID.randomUUID(),
                    UUID.randomUUID(),
                    new BrokerAddresses(Map.of("client", ENDPOINT), ENDPOINT, ENDPOINT),
                    null,
                    1,
                    List.of(),
                    0),
            new Unregistered());
    private long nowMillis;

    @Test
    void aSecondProcessWithALiveBrokersIdWaitsForItsEndAndThenGivesUp() {
        refuseFor(30, ErrorCode.DUPLICATE_BROKER_REGISTRATION, "Broker 1 is running");
        assertThat(failures).isEmpty();

        refuseFor(2, ErrorCode.DUPLICATE_BROKER_REGISTRATION, "Broker 1 is running");
        assertThat(failures).containsExactly("Broker 1 is running");
    }

    @Test
    void timeWithoutAControllerDoesNotCountAgainstTheWaitForAPredecessor() {
        refuseFor(600, ErrorCode.NOT_CONTROLLER, "No controller answers");
        refuseFor(30, ErrorCode.DUPLICATE_BROKER_REGISTRATION, "Broker 1 is running");
        assertThat(failures).isEmpty();
    }

    @Test
    void aProcessThatHasNotSeenItsPredecessorYetAsksAgain() {
        refuseFor(3, ErrorCode.STALE_BROKER_EPOCH, "Broker 1 is in epoch 7");
        assertThat(failures).isEmpty();
    }

    @Test
    void aRefusedCallIsMadeAgainAfterTheRestThatTheSessionAsksFor() {
        session.tick(0);
        unanswered.remove().refused(new Refusal(ErrorCode.NOT_CONTROLLER, "No controller answers"));
        long restMillis = session.restMillis();
        assertThat(restMillis).isBetween(1L, 100L);

        session.tick(restMillis - 1);
        assertThat(unanswered).isEmpty();
        session.tick(restMillis);
        assertThat(unanswered).hasSize(1);
    }

    @Test
    void anyOtherRefusalEndsTheProcessAtOnce() {
        refuseFor(1, ErrorCode.INVALID_REQUEST, "That makes no sense");
        assertThat(failures).containsExactly("That makes no sense");
    }

    @Test
    void aDirectoryThatTheControllerSaysWasRemovedIsMarkedSo() {
        refuseFor(1, ErrorCode.BROKER_ID_NOT_REGISTERED, "Broker 1 was removed");
        assertThat(failures).containsExactly("removed");
    }

    private void refuseFor(int seconds, ErrorCode error, String reason) {
        for (int second = 0; second < seconds; second++) {
            session.tick(nowMillis);
            unanswered.remove().refused(new Refusal(error, reason));
            nowMillis += 1_000;
        }
    }

    private final class Unregistered implements Session.Effects {
        @Override
        public <R extends Reply> void ask(Command<R> command, Outcome<R> outcome) {
            unanswered.add(outcome);
        }

        @Override
        public void pin(UUID historyId) {
            throw new AssertionError("A refused process bound its directory to a history");
        }

        @Override
        public void apply(ClusterImage image) {
            throw new AssertionError("A refused process acted on an image");
        }

        @Override
        public void removed() {
            fail("removed");
        }

        @Override
        public void fail(String reason) {
            failures.add(reason);
        }
    }
}
