package io.highwater.benchmarks.report;

import static io.highwater.benchmarks.report.Target.Verdict.MET;
import static io.highwater.benchmarks.report.Target.Verdict.MET_AT_CEILING;
import static io.highwater.benchmarks.report.Target.Verdict.MISSED;
import static io.highwater.benchmarks.report.Target.Verdict.NOT_MEASURED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class TargetTest {
    private static final Target TWICE = new Target("produce", Metric.THROUGHPUT, 2, true);

    @Test
    void aRatioIsToStockKafkaInTheFiguresOwnDirection() {
        assertThat(judge(TWICE, 600, 300, 1000)).isEqualTo(MET);
        assertThat(judge(TWICE, 599, 300, 10)).isEqualTo(MISSED);
        Target half = new Target("latency", Metric.ACK_P99, 0.5, true);
        assertThat(judge(half, 2, 4)).isEqualTo(MET);
        assertThat(judge(half, 2.1, 4)).isEqualTo(MISSED);
    }

    @Test
    void nineTenthsOfTheCeilingCountOnlyWhereTheTargetLiesAboveIt() {
        assertThat(judge(TWICE, 450, 300, 10, 500)).isEqualTo(MET_AT_CEILING);
        assertThat(judge(TWICE, 449, 300, 10, 500)).isEqualTo(MISSED);
        assertThat(judge(TWICE, 590, 300, 10, 600)).isEqualTo(MISSED);
    }

    @Test
    void onlyALimitOnHighwatersOwnFigureNeedsNoKafka() {
        assertThat(judge(TWICE, 600)).isEqualTo(NOT_MEASURED);
        Target idle = new Target("idle", Metric.IDLE_CPU, 5, false);
        assertThat(judge(idle, 4.9)).isEqualTo(MET);
        assertThat(judge(idle, 5, 50)).isEqualTo(MISSED);
        Target share = new Target("slow", Metric.SLOWED_SHARE, 0.7, false);
        assertThat(judge(share, 0.7)).isEqualTo(MET);
        assertThat(judge(share, 0.69)).isEqualTo(MISSED);
    }

    private static Target.Verdict judge(Target target, double... medians) {
        Rounds[] systems = Arrays.stream(medians)
                .mapToObj(median -> TableTest.rounds(target.metric(), median))
                .toArray(Rounds[]::new);
        return target.judge(
                TableTest.result(target.workload(), systems).figures().get(0));
    }
}
