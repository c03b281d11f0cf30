package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.report.Figures;
import java.time.Duration;

/** A kind of load, run one round at a time. */
public interface Workload {

    /** Creates a topic and loads it. The caller deletes the topic. */
    Figures run(Contender contender, Round round);

    /**
     * @param duration the length of the timed part
     * @param maxRecords ends a round at full speed early, so that disk use stays bounded
     * @param reported false during warm-up, whose records need not be read back
     */
    record Round(Duration duration, long maxRecords, Payloads payloads, boolean reported) {}
}
