package io.highwater.benchmarks.cluster;

import java.util.regex.Pattern;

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

    /** How many of a histogram's samples are known to lie below the bound: those in its buckets that end before it. */
    double countBelow(String histogram, double bound) {
        return Pattern.compile("(?m)^" + histogram + "_bucket\\{.*\\ble=\"([-0-9.E]+)\".*} (\\S+)$")
                .matcher(text)
                .results()
                .filter(bucket -> Double.parseDouble(bucket.group(1)) < bound)
                .mapToDouble(bucket -> Double.parseDouble(bucket.group(2)))
                .max()
                .orElseThrow(() -> new BenchmarkFailure(node + " has no bucket of " + histogram + " below " + bound));
    }

    public long series() {
        return text.lines().filter(line -> !line.startsWith("#")).count();
    }
}
