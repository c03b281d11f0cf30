package io.highwater.kit;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.coyote.ProtocolException;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.context.ApplicationListener;

/**
 * Puts a queue in front of the log's outputs. The log is often on the disk that has just hung, and the thread that
 * reports the hang must go on to hand the partitions over. When the queue is full, lines are dropped.
 */
public final class NonBlockingLogs implements ApplicationListener<ApplicationEnvironmentPreparedEvent> {
    static final int QUEUE_LINES = 4_096;
    private static final int FLUSH_MILLIS = 1_000;

    /** Unordered, so it runs after Spring Boot has set up the outputs. Boot also flushes them at an orderly exit. */
    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        decouple(root());
        Thread.setDefaultUncaughtExceptionHandler(NonBlockingLogs::uncaught);
    }

    /** The JVM would print it past the queue. Tomcat lets one escape whenever an HTTP/2 caller hangs up early. */
    private static void uncaught(Thread thread, Throwable failure) {
        if (failure instanceof ProtocolException && failure.getCause() instanceof IOException) {
            root().debug("A caller hung up", failure);
        } else {
            root().error("The thread {} has failed", thread.getName(), failure);
        }
    }

    static void decouple(Logger logger) {
        for (Appender<ILoggingEvent> output : appenders(logger)) {
            if (!(output instanceof AsyncAppender)) {
                AsyncAppender queue = new OneLineLogs();
                queue.setContext(logger.getLoggerContext());
                queue.setName(output.getName() + "-queue");
                queue.setQueueSize(QUEUE_LINES);
                queue.setNeverBlock(true);
                queue.setMaxFlushTime(FLUSH_MILLIS);
                queue.addAppender(output);
                queue.start();
                logger.detachAppender(output);
                logger.addAppender(queue);
            }
        }
    }

    /** Writes what is queued and ends logging, for a process that is about to halt. It waits a second at most. */
    public static void flush() {
        flush(root());
    }

    /** Synchronized, so that a second thread cannot halt the process while the first is still writing. */
    static synchronized void flush(Logger logger) {
        // On a thread of its own, because Logback reports a flush that timed out on the very output that hangs.
        CompletableFuture.runAsync(
                        () -> appenders(logger).forEach(Appender::stop),
                        task -> new DaemonThreads("log-flush").newThread(task).start())
                .completeOnTimeout(null, FLUSH_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    private static List<Appender<ILoggingEvent>> appenders(Logger logger) {
        List<Appender<ILoggingEvent>> appenders = new ArrayList<>();
        logger.iteratorForAppenders().forEachRemaining(appenders::add);
        return appenders;
    }

    private static Logger root() {
        return (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    }
}
