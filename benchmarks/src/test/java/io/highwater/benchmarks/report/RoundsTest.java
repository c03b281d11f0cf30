package io.highwater.benchmarks.report;

import static io.highwater.benchmarks.report.TableTest.rounds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RoundsTest {

    @Test
    void oneRoundShowsNoTrend() {
        assertThat(rounds(Metric.THROUGHPUT, 100).levelledOff()).isFalse();
    }

    @Test
    void throughputHasLevelledOffOnceItGainsFivePercentOrLess() {
        assertThat(rounds(Metric.THROUGHPUT, 50, 100, 106).levelledOff()).isFalse();
        assertThat(rounds(Metric.THROUGHPUT, 50, 100, 104).levelledOff()).isTrue();
    }

    @Test
    void recoveringFromOneBadRoundIsNoGain() {
        assertThat(rounds(Metric.THROUGHPUT, 100, 70, 101).levelledOff()).isTrue();
    }

    @Test
    void ofSeveralRatesEachMustLevelOff() {
        Rounds rounds = new Rounds();
        for (int reads : new int[] {100, 200, 201}) {
            assertThat(rounds.levelledOff()).isFalse();
            rounds.add(new Figures().with(new Measure.Rate("writes"), 100).with(new Measure.Rate("reads"), reads));
        }
        assertThat(rounds.levelledOff()).isTrue();
    }

    @Test
    void latencyGainsByFalling() {
        assertThat(rounds(Metric.ACK_P50, 4, 2).levelledOff()).isFalse();
        assertThat(rounds(Metric.ACK_P50, 4, 2, 2.1).levelledOff()).isTrue();
    }
}
