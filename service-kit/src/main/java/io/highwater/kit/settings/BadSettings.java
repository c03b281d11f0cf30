package io.highwater.kit.settings;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Stops a service before it has touched anything. */
public class BadSettings extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;
    private final String remedy;

    public BadSettings(String reason, String remedy) {
        super(reason + " " + remedy);
        this.reason = reason;
        this.remedy = remedy;
    }

    /** Prints the reason and the remedy in place of a stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<BadSettings> {
        @Override
        protected FailureAnalysis analyze(Throwable root, BadSettings cause) {
            return new FailureAnalysis(cause.reason, cause.remedy, cause);
        }
    }
}
