package io.highwater.benchmarks.report;

/** One figure over a system's rounds. */
public record Spread(double lowest, double median, double highest) {

    String describe() {
        return Figures.format(median) + " (" + Figures.format(lowest) + "-" + Figures.format(highest) + ")";
    }

    boolean overlaps(Spread other) {
        return lowest <= other.highest && other.lowest <= highest;
    }
}
