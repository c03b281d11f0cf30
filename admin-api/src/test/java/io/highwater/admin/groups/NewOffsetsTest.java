package io.highwater.admin.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NewOffsetsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-01-31T09:00Z",
                "2026-01-31 09:00:00.000Z",
                "2026-01-31T09:00:00+0000",
                "2026-01-31T14:30:00+0530",
                "2026-01-31T14:30:00+05:30",
                "2026-01-31 04:00:00-05"
            })
    void theUsualSpellingsOfATimeMeanTheSameMoment(String time) {
        assertThat(Instant.ofEpochMilli(NewOffsets.epochMillis(time))).isEqualTo("2026-01-31T09:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-01-31T09:00:00", "2026-01-31", "2026-02-30T09:00:00Z", "1769850000"})
    void whatIsNotOneMomentIsRefused(String time) {
        assertThatThrownBy(() -> NewOffsets.epochMillis(time)).hasMessageContaining("with its zone");
    }
}
