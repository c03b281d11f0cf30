package io.highwater.broker.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.broker.loop.Loops;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LoopRouterTest {
    @Test
    void oneClientRunningOutOfDirectMemoryDoesNotLoseWhatCrossedWithItsWork() throws InterruptedException {
        try (Loops loops = new Loops(2)) {
            Router router = new LoopRouter(loops, loops.all().get(0), null);
            CountDownLatch answered = new CountDownLatch(1);

            loops.all().get(1).execute(() -> {
                router.toHome(1, () -> {
                    throw new OutOfMemoryError("Cannot reserve direct buffer memory");
                });
                router.toHome(1, answered::countDown);
            });

            assertThat(answered.await(30, TimeUnit.SECONDS)).isTrue();
        }
    }
}
