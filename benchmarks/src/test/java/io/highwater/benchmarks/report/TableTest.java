package io.highwater.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TableTest {

    @Test
    void showsMediansSpreadAndTheRatioOfTheMedians() {
        Table table = new Table();
        table.add(result(
                "produce", rounds(Metric.THROUGHPUT, 310, 1234.5, 290), rounds(Metric.THROUGHPUT, 150, 99.96, 155)));

        assertThat(table.toMarkdown()).startsWith("""
                | Workload | Rounds | Figure | Highwater | Kafka | Highwater / Kafka |
                |---|---|---|---|---|---|
                | produce | 3 | MB/s | 310 (290-1230) | 150 (100-155) | 2.07x |
                """);
    }

    @Test
    void takesTheMiddleOfAnEvenNumberOfRoundsAndHasNoRatioForOneSystem() {
        Table table = new Table();
        table.add(result("latency", rounds(Metric.ACK_P99, 9, 1, 2, 3)));

        assertThat(table.toMarkdown()).contains("| ack p99, ms | 2.5 (1-9) |\n");
    }

    @Test
    void comparesPausesByTheirWorstToo() {
        Table table = new Table();
        table.add(result("killed", rounds(Metric.LONGEST_PAUSE, 0.2, 0.9, 0.4), rounds(Metric.LONGEST_PAUSE, 8, 9, 8)));

        assertThat(table.toMarkdown())
                .contains("| longest pause, s | 0.4 (0.2-0.9) | 8 (8-9) | 0.05x |")
                .contains("| worst of those | 0.9 | 9 | 0.1x |");
    }

    @Test
    void leavesOutARatioToZero() {
        Table table = new Table();
        table.add(result("consume", rounds(Metric.BROKER_CPU, 1), rounds(Metric.BROKER_CPU, 0)));

        assertThat(table.toMarkdown()).contains("| 1 (1-1) | 0 (0-0) |  |");
    }

    @Test
    void referencesHaveColumnsOnlyWhereTheyRanAndNoPartInTheRatio() {
        Table table = new Table();
        table.add(result("consume", rounds(Metric.THROUGHPUT, 8), rounds(Metric.THROUGHPUT, 8)));
        table.add(result(
                "produce", rounds(Metric.THROUGHPUT, 6), rounds(Metric.THROUGHPUT, 3), rounds(Metric.THROUGHPUT, 1)));

        assertThat(table.toMarkdown())
                .contains("| 8 (8-8) | 8 (8-8) |  | 1x |")
                .contains("| 6 (6-6) | 3 (3-3) | 1 (1-1) | 2x |");
    }

    /** The systems come in the order of the columns. */
    static Result result(String workload, Rounds... systems) {
        Map<String, Rounds> byName = new LinkedHashMap<>();
        for (int i = 0; i < systems.length; i++) {
            byName.put(Columns.ALL.get(i), systems[i]);
        }
        return new Result(workload, "", "--warm-up 9", "A machine.", List.of(), 3, Comparison.of(byName));
    }

    static Rounds rounds(Metric metric, double... values) {
        Rounds rounds = new Rounds();
        Arrays.stream(values).forEach(value -> rounds.add(new Figures().with(metric, value)));
        return rounds;
    }
}
