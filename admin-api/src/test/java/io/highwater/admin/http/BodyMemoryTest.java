package io.highwater.admin.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.util.unit.DataSize;

class BodyMemoryTest {
    private static final int MB = 1 << 20;

    private final MemoryBudget free = new MemoryBudget("highwater.rest.body-memory", DataSize.ofMegabytes(100));
    private final BodyMemory first = new BodyMemory(free);
    private final BodyMemory second = new BodyMemory(free);

    @Test
    void aRequestIsRefusedUntilAnotherHasBeenAnswered() {
        first.hold(80 * MB, Duration.ZERO);
        assertThatThrownBy(() -> second.hold(30 * MB, Duration.ZERO))
                .hasMessageContaining("highwater.rest.body-memory");

        first.end();

        assertThat(second.tryHold(100 * MB)).isTrue();
    }

    @Test
    void aQueueIsNoticedWhenARequestJoinsItAndAgainWhenItsTurnComes() throws Exception {
        Semaphore notices = new Semaphore(0);
        MemoryBudget budget = new MemoryBudget("memory", DataSize.ofMegabytes(1), notices::release);
        assertThat(budget.take(MB)).isTrue();

        CompletableFuture<Boolean> turn = CompletableFuture.supplyAsync(() -> budget.take(MB, Duration.ofMinutes(1)));
        assertThat(notices.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
        budget.giveBack(MB, 0);

        assertThat(turn.get()).isTrue();
        assertThat(notices.availablePermits()).isOne();
    }

    @Test
    void aRequestThatHasEndedTakesNoMore() {
        first.end();

        assertThat(first.tryHold(10 * MB)).isFalse();
        assertThat(second.tryHold(100 * MB)).isTrue();
    }

    @Test
    void smallRequestsPassWhenLargeOnesHoldEverything() {
        first.hold(100 * MB, Duration.ZERO);

        assertThat(second.tryHold(BodyMemory.SMALL_REQUEST_BYTES)).isTrue();
        assertThat(second.tryHold(1)).isFalse();
        assertThat(free.wasShort()).isTrue();
    }

    @Test
    void aRequestThatCouldNeverFitIsNotToldToTryAgain() {
        first.hold(80 * MB, Duration.ZERO);

        assertThatThrownBy(() -> first.hold(30 * MB, Duration.ZERO)).hasMessageContaining("alone needs more");
    }

    @Test
    void aSharedPageIsPaidForUntilItsLastReaderHasIt() {
        BodyMemory third = new BodyMemory(free);
        second.share(first);
        first.hold(80 * MB, Duration.ZERO);

        first.end();
        assertThat(third.tryHold(30 * MB)).isFalse();
        second.end();
        assertThat(third.tryHold(100 * MB)).isTrue();
    }
}
