package io.highwater.benchmarks.report;

import java.util.List;

/** The names of the systems, in tables and in the stored figures. */
public final class Columns {
    public static final String HIGHWATER = "Highwater";
    public static final String KAFKA = "Kafka";
    public static final String FLUSHING_KAFKA = "Kafka, flush.messages=1";
    public static final String CEILING = "Ceiling";

    static final List<String> ALL = List.of(HIGHWATER, KAFKA, FLUSHING_KAFKA, CEILING);
    static final String RATIO = HIGHWATER + " / " + KAFKA;

    private Columns() {}
}
