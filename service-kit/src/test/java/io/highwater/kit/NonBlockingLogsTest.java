package io.highwater.kit;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.AppenderBase;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NonBlockingLogsTest {
    private final CompletableFuture<Void> diskWorks = new CompletableFuture<>();
    private final Queue<String> written = new LinkedBlockingQueue<>();
    private final LoggerContext context = new LoggerContext();
    private final Logger log = context.getLogger("test");

    @BeforeEach
    void logToADiskThatHangs() {
        context.setMDCAdapter(new LogbackMDCAdapter());
        AppenderBase<ILoggingEvent> disk = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent line) {
                diskWorks.join();
                written.add(line.getMessage());
            }
        };
        disk.start();
        log.addAppender(disk);
        NonBlockingLogs.decouple(log);
    }

    @AfterEach
    void freeTheDisk() {
        diskWorks.complete(null);
    }

    @Test
    void neitherLoggingNorHaltingWaitsForIt() {
        for (int line = 0; line < 3 * NonBlockingLogs.QUEUE_LINES; line++) {
            log.error("The disk hangs");
        }
        NonBlockingLogs.flush(log);

        assertThat(written).isEmpty();
    }

    @Test
    void theLastLineGetsOutIfTheDiskAllows() {
        log.info("first");
        log.error("last");
        diskWorks.complete(null);

        NonBlockingLogs.flush(log);

        assertThat(written).containsExactly("first", "last");
    }
}
