package io.highwater.benchmarks.cluster;

/** A reason to stop the benchmark that its user can act on, shown without a stack trace. */
public final class BenchmarkFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BenchmarkFailure(String message) {
        super(message);
    }

    public BenchmarkFailure(String message, Throwable cause) {
        super(message + ": " + cause.getMessage(), cause);
    }

    /** Refuses to start anything once the run is being taken down. */
    public static BenchmarkFailure stopping() {
        return new BenchmarkFailure("The benchmark is stopping");
    }
}
