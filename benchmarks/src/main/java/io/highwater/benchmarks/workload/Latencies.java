package io.highwater.benchmarks.workload;

import org.HdrHistogram.Histogram;

/** Delays counted from each record's due time, so that a stall counts against every record that it held up. */
final class Latencies {
    private final Histogram micros = new Histogram(3);
    private final Timetable timetable;
    private final long firstCounted;

    Latencies(Timetable timetable, long firstCounted) {
        this.timetable = timetable;
        this.firstCounted = firstCounted;
    }

    void arrived(long index, long nowNanos) {
        if (index >= firstCounted) {
            micros.recordValue((nowNanos - timetable.dueNanos(index)) / 1000);
        }
    }

    double percentileMillis(double percentile) {
        return micros.getValueAtPercentile(percentile) / 1000.0;
    }
}
