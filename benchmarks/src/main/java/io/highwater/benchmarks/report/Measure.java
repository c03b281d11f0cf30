package io.highwater.benchmarks.report;

/** What a figure measures: a row of the table. */
public interface Measure {
    String label();

    default boolean higherIsBetter() {
        return false;
    }

    /** Whether the worst round gets a row of its own. */
    default boolean worstMatters() {
        return false;
    }

    /** One that a single workload makes up. These follow the {@link Metric}s, in the order in which they were taken. */
    record Named(String label) implements Measure {}

    /** The same, for one of several speeds that must all level off before a workload counts as warm. */
    record Rate(String label) implements Measure {
        @Override
        public boolean higherIsBetter() {
            return true;
        }
    }
}
