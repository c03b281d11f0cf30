package io.highwater.kit.isr;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.kit.SampleCluster;
import io.highwater.metadata.Broker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PulsesTest {
    private static final Broker BROKER = SampleCluster.broker(1, Broker.State.ACTIVE, 8081);

    private long nowNanos;
    private CompletableFuture<Object> probe;
    private final Pulses pulses = new Pulses(broker -> probe = new CompletableFuture<>(), () -> nowNanos);

    @BeforeEach
    void aProbeGoesUnanswered() {
        pulses.take(BROKER);
        probe.completeExceptionally(new TimeoutException());
    }

    @Test
    void silenceIsSoonForgottenIfNobodyAsksAgain() {
        pass(400);
        assertThat(pulses.foundSilent(BROKER)).isTrue();

        pass(200);
        assertThat(pulses.foundSilent(BROKER)).isFalse();
    }

    @Test
    void silenceHoldsUntilTheProbeThatFollowsAtOnceIsAnswered() {
        pass(400);
        pulses.take(BROKER);
        pass(900);
        assertThat(pulses.foundSilent(BROKER)).isTrue();

        probe.complete("here");
        assertThat(pulses.foundSilent(BROKER)).isFalse();
    }

    @Test
    void aLaterProbeDoesNotBringAnOldSilenceBack() {
        pass(600);
        pulses.take(BROKER);

        assertThat(pulses.foundSilent(BROKER)).isFalse();
    }

    private void pass(long millis) {
        nowNanos += Duration.ofMillis(millis).toNanos();
    }
}
