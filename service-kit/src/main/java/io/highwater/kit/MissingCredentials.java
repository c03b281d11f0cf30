package io.highwater.kit;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Stops a service that cannot prove that it belongs to a cluster. */
final class MissingCredentials extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final String REMEDY = "Run 'java -jar controller-service-exec.jar init FILE' once for the cluster,"
            + " and start every service with --highwater.credentials-file=FILE.";

    private final String reason;

    MissingCredentials(String reason) {
        super(reason + " " + REMEDY);
        this.reason = reason;
    }

    /** Prints the reason and the remedy in place of a stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<MissingCredentials> {
        @Override
        protected FailureAnalysis analyze(Throwable root, MissingCredentials cause) {
            return new FailureAnalysis(cause.reason, REMEDY, cause);
        }
    }
}
