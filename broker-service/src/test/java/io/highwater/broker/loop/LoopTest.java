package io.highwater.broker.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LoopTest {
    private final Loops loops = new Loops(1);
    private final Loop loop = loops.all().get(0);

    @AfterEach
    void stop() {
        loops.close();
    }

    @Test
    void aTaskThatRunsOutOfDirectMemoryDoesNotStrandTheRestOfTheTurn() throws InterruptedException {
        CountDownLatch flushed = new CountDownLatch(1);

        loop.execute(() -> {
            loop.atTurnEnd(() -> {
                throw new OutOfMemoryError("Cannot reserve direct buffer memory");
            });
            loop.atTurnEnd(flushed::countDown);
        });

        assertThat(flushed.await(30, TimeUnit.SECONDS)).isTrue();
    }

    /** Netty runs a loop's last tasks when it already refuses new ones, and a replica's task that throws halts the broker. */
    @Test
    void workSavedUpOnceTheLoopRefusesTasksIsDroppedQuietly() {
        loops.close();
        loop.eventLoop().terminationFuture().syncUninterruptibly();

        assertThatCode(() -> loop.atTurnEnd(() -> {})).doesNotThrowAnyException();
    }
}
