package io.highwater.kit;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.context.ApplicationListener;

/**
 * Ends a process that has run out of memory, so that others take over its work. The JVM's own option covers the heap but
 * not direct memory, and Netty, Tomcat and the Kafka client catch the error and carry on. They all log it, so this
 * watches the log, and the threads that die.
 */
public final class OutOfMemoryExit implements ApplicationListener<ApplicationEnvironmentPreparedEvent> {
    /** The same as with -XX:+ExitOnOutOfMemoryError. */
    public static final int STATUS = 3;

    private static final int MOST_CAUSES = 20;

    /** Unordered, so it runs after Spring Boot has reset the logging system. */
    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        install();
    }

    static void install() {
        TurboFilter watch = new LogWatch();
        watch.start();
        ((LoggerContext) LoggerFactory.getILoggerFactory()).addTurboFilter(watch);
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            ifCausedBy(failure);
            LoggerFactory.getLogger(OutOfMemoryExit.class).error("Thread {} has failed", thread.getName(), failure);
        });
    }

    /** For a failure that would otherwise be dropped without a word. */
    public static void ifCausedBy(@Nullable Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                exit(cause);
            }
        }
    }

    private static void exit(Throwable error) {
        try {
            // As text, or this very line would be noticed.
            LoggerFactory.getLogger(OutOfMemoryExit.class)
                    .error(
                            "The process stops, because it is out of memory: {}. Raise -Xmx or -XX:MaxDirectMemorySize. At {}",
                            error.getMessage(),
                            Arrays.toString(error.getStackTrace()));
            NonBlockingLogs.flush();
        } finally {
            Runtime.getRuntime().halt(STATUS);
        }
    }

    /** Sees every call, at whatever level. */
    private static final class LogWatch extends TurboFilter {
        @Override
        public FilterReply decide(
                @Nullable Marker marker,
                Logger logger,
                Level level,
                @Nullable String format,
                Object @Nullable [] arguments,
                @Nullable Throwable failure) {
            ifCausedBy(failure);
            if (arguments != null
                    && arguments.length > 0
                    && arguments[arguments.length - 1] instanceof Throwable last) {
                ifCausedBy(last);
            }
            return FilterReply.NEUTRAL;
        }
    }
}
