package io.highwater.benchmarks.endurance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.benchmarks.cluster.LiveHeap;
import io.highwater.benchmarks.cluster.Vitals;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class TrendTest {
    @Test
    void warmingUpAndOneBusyMomentAreNoLeak() {
        Trend trend = over(60, minute -> vitals(Math.min(minute, 14) * 5_000_000L, minute == 55 ? 200 : 40));

        assertThat(trend.leaks()).isEmpty();
    }

    @Test
    void steadyGrowthIsNamedWithTheClassThatGrew() {
        Trend trend = over(60, minute -> vitals(minute * 100_000L, 40 + minute));

        assertThat(trend.leaks())
                .containsExactly("admin's heap MB grew from 3.1 to 6.4", "admin's threads grew from 61.0 to 94.0");
        assertThat(trend.heapGrowth()).endsWith("grew most in Session +3300000 B");
    }

    @Test
    void tooFewSamplesAreNoPass() {
        assertThatThrownBy(over(8, minute -> vitals(0, 40))::leaks).hasMessageContaining("too few samples");
    }

    private static Trend over(int minutes, IntFunction<Vitals> sample) {
        Trend trend = new Trend("admin");
        for (int minute = 0; minute < minutes; minute++) {
            trend.add((minute + 0.5) / minutes, sample.apply(minute));
        }
        return trend;
    }

    private static Vitals vitals(long sessionBytes, int threads) {
        return new Vitals(new LiveHeap(Map.of("Session", sessionBytes, "String", 1_000_000L)), 0, threads, 0, 0);
    }
}
