package io.highwater.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {

    @Test
    void showsMediansSpreadAndTheRatioOfTheMedians() {
        Table table = new Table(List.of("A", "B"));
        table.add(
                "produce",
                List.of(rounds(Metric.THROUGHPUT, 310, 1234.5, 290), rounds(Metric.THROUGHPUT, 150, 99.96, 155)));

        assertThat(table.toMarkdown()).startsWith("""
                | Workload | Rounds | Figure | A | B | A / B |
                |---|---|---|---|---|---|
                | produce | 3 | MB/s | 310 (290-1230) | 150 (100-155) | 2.07x |
                """);
    }

    @Test
    void takesTheMiddleOfAnEvenNumberOfRoundsAndHasNoRatioForOneSystem() {
        Table table = new Table(List.of("A"));
        table.add("latency", List.of(rounds(Metric.ACK_P99, 9, 1, 2, 3)));

        assertThat(table.toMarkdown()).contains("| latency | 4 | ack p99, ms | 2.5 (1-9) |\n");
    }

    @Test
    void comparesPausesByTheirWorstToo() {
        Table table = new Table(List.of("A", "B"));
        table.add(
                "killed", List.of(rounds(Metric.LONGEST_PAUSE, 0.2, 0.9, 0.4), rounds(Metric.LONGEST_PAUSE, 8, 9, 8)));

        assertThat(table.toMarkdown())
                .contains("| longest pause, s | 0.4 (0.2-0.9) | 8 (8-9) | 0.05x |")
                .contains("| worst of those | 0.9 | 9 | 0.1x |");
    }

    @Test
    void leavesOutARatioToZero() {
        Table table = new Table(List.of("A", "B"));
        table.add("consume", List.of(rounds(Metric.BROKER_CPU, 1), rounds(Metric.BROKER_CPU, 0)));

        assertThat(table.toMarkdown()).contains("| 1 (1-1) | 0 (0-0) |  |");
    }

    static Rounds rounds(Metric metric, double... values) {
        Rounds rounds = new Rounds();
        Arrays.stream(values).forEach(value -> rounds.add(new Figures().with(metric, value)));
        return rounds;
    }
}
