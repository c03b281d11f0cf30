package io.highwater.systemtests.support;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waits for an outcome. The limit is generous, because it only has to end a test that has already failed. */
public final class Eventually {
    public static final Duration LIMIT = Duration.ofSeconds(60);

    private Eventually() {}

    public static void eventually(ThrowingRunnable assertions) {
        eventually(LIMIT, assertions);
    }

    public static void eventually(Duration limit, ThrowingRunnable assertions) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(limit)
                .untilAsserted(assertions);
    }
}
