package io.highwater.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
    private static final long MILLIS = 1_000_000;

    @Test
    void countsDecimalMegabytesOfValues() {
        assertThat(Meter.megabytesPerSecond(1_024_000_000, Duration.ofSeconds(8)))
                .isCloseTo(128, within(1e-9));
        assertThat(Meter.secondsPerGigabyte(2_048_000_000, Duration.ofMillis(10_240)))
                .isCloseTo(5, within(1e-9));
    }

    @Test
    void dueTimesDoNotDriftAtARateThatDoesNotDivideASecond() {
        assertThat(new Timetable(5, 3000).dueNanos(3000 * 3600)).isEqualTo(5 + 3_600_000 * MILLIS);
    }

    @Test
    void aStallCountsAgainstEveryRecordThatWasDueDuringIt() {
        Timetable timetable = new Timetable(0, 1000);
        Latencies latencies = new Latencies(timetable, 0);
        for (int index = 0; index < 1000; index++) {
            boolean stalled = index >= 500 && index < 600;
            latencies.arrived(index, stalled ? 600 * MILLIS : timetable.dueNanos(index) + MILLIS);
        }
        assertThat(latencies.percentileMillis(50)).isCloseTo(1, within(0.01));
        assertThat(latencies.percentileMillis(99)).isCloseTo(90, within(0.1));
    }

    @Test
    void theLeadInIsNotCounted() {
        Latencies latencies = new Latencies(new Timetable(0, 1000), 1);
        latencies.arrived(0, 900 * MILLIS);
        latencies.arrived(1, 3 * MILLIS);
        assertThat(latencies.percentileMillis(100)).isCloseTo(2, within(0.01));
    }

    @Test
    void aPauseBeforeTheFaultIsNotCounted() {
        Pauses pauses = new Pauses(1);
        pauses.acknowledged(0, 0, 5000 * MILLIS);
        pauses.faultBegins(5000 * MILLIS);
        pauses.acknowledged(0, 1, 5800 * MILLIS);
        pauses.acknowledged(0, 2, 5900 * MILLIS);

        assertThat(pauses.longestSeconds()).isEqualTo(0.8);
    }

    @Test
    void aPartitionThatRecoversEarlyDoesNotHideOneThatRecoversLate() {
        Pauses pauses = new Pauses(2);
        pauses.faultBegins(0);
        pauses.acknowledged(0, 10, 1000 * MILLIS);
        pauses.acknowledged(0, 12, 2000 * MILLIS);
        assertThat(pauses.allReached(10)).isFalse();

        pauses.acknowledged(1, 11, 2500 * MILLIS);
        assertThat(pauses.allReached(10)).isTrue();
        assertThat(pauses.longestSeconds()).isEqualTo(2.5);
    }
}
