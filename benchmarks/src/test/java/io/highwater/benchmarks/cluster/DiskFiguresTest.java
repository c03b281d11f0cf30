package io.highwater.benchmarks.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class DiskFiguresTest {
    private static final Duration DELAY = Duration.ofMillis(5);

    @Test
    void writesCountWhetherOrNotTheyWereCancelledButSocketsDoNot() {
        assertThat(DiskWrites.writtenBytes("wchar: 900\ncancelled_write_bytes: 30\nwrite_bytes: 70\n"))
                .isEqualTo(70);
    }

    @Test
    void theDelayIsInForceOnlyIfThereWereSyncsAndNoneWasQuick() {
        Exposition before = syncs(40, 50);
        assertThatCode(() -> SlowSyncs.requireDelayed(before, syncs(40, 90), DELAY))
                .doesNotThrowAnyException();
        assertThatThrownBy(() -> SlowSyncs.requireDelayed(before, syncs(41, 90), DELAY))
                .hasMessageContaining("1 of broker-1's 40 journal syncs");
        assertThatThrownBy(() -> SlowSyncs.requireDelayed(before, before, DELAY))
                .hasMessageContaining("not in force");
    }

    private static Exposition syncs(int quick, int all) {
        return new Exposition("broker-1", """
                highwater_journal_sync_seconds_bucket{node="1",le="1.0E-4"} 0
                highwater_journal_sync_seconds_bucket{node="1",le="0.004194304"} %1$d
                highwater_journal_sync_seconds_bucket{node="1",le="0.005592405"} %2$d
                highwater_journal_sync_seconds_bucket{node="1",le="+Inf"} %2$d
                highwater_journal_sync_seconds_count{node="1"} %2$d
                """.formatted(quick, all));
    }
}
