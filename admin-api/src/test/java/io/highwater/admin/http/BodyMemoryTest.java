package io.highwater.admin.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class BodyMemoryTest {
    private final Semaphore free = new Semaphore(100);
    private final BodyMemory first = new BodyMemory(free);
    private final BodyMemory second = new BodyMemory(free);

    @Test
    void aRequestIsRefusedUntilAnotherHasBeenAnswered() {
        first.hold(80, Duration.ZERO);
        assertThatThrownBy(() -> second.hold(30, Duration.ZERO)).hasMessageContaining("highwater.rest.body-memory");

        first.release();

        assertThat(second.tryHold(100)).isTrue();
    }

    @Test
    void aRequestThatHasEndedTakesNoMore() {
        first.release();

        assertThat(first.tryHold(10)).isFalse();
        assertThat(second.tryHold(100)).isTrue();
    }
}
