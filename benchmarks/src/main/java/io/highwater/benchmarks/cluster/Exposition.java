package io.highwater.benchmarks.cluster;

/** A node's meters, in the text that Prometheus scrapes. */
public record Exposition(String node, String text) {
    /** Of the series whose line begins in this way. */
    public double sum(String beginning) {
        return text.lines()
                .filter(line -> line.startsWith(beginning))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .reduce(Double::sum)
                .orElseThrow(() -> new BenchmarkFailure(node + " has no meter " + beginning));
    }

    public long series() {
        return text.lines().filter(line -> !line.startsWith("#")).count();
    }
}
