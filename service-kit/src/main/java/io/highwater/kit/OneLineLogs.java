package io.highwater.kit;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import java.util.regex.Pattern;
import org.springframework.boot.diagnostics.LoggingFailureAnalysisReporter;

/**
 * A queue of log events that keeps each message on one line. Names come from clients, and libraries log them too, so
 * none may begin a line of its own or steer a terminal. {@code defaults.properties} does the same for exceptions.
 */
final class OneLineLogs extends AsyncAppender {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    @Override
    protected void append(ILoggingEvent event) {
        String message = String.valueOf(event.getFormattedMessage());
        // Spring Boot's account of a failed start is laid out over several lines, and no client has spoken by then.
        if (!UNPRINTABLE.matcher(message).find()
                || event.getLoggerName().equals(LoggingFailureAnalysisReporter.class.getName())) {
            super.append(event);
            return;
        }
        LoggingEvent copy = new LoggingEvent();
        copy.setLoggerName(event.getLoggerName());
        copy.setLoggerContextRemoteView(event.getLoggerContextVO());
        copy.setLevel(event.getLevel());
        copy.setInstant(event.getInstant());
        copy.setThreadName(event.getThreadName());
        copy.setMDCPropertyMap(event.getMDCPropertyMap());
        copy.setMessage(UNPRINTABLE.matcher(message).replaceAll("?"));
        if (event.getThrowableProxy() instanceof ThrowableProxy thrown) {
            copy.setThrowableProxy(thrown);
        }
        super.append(copy);
    }
}
