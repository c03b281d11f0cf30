package io.highwater.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The first partition holds the records 0, 2, 4 and 6, and the second 1, 3, 5 and 7. */
class TimeLookupsTest {
    private static final TopicPartition FIRST = new TopicPartition("topic", 0);
    private static final TopicPartition SECOND = new TopicPartition("topic", 1);

    @Test
    void passesEachPartitionsFirstRecordThatIsNoOlder() {
        assertThatCode(() -> verify(4, Map.of(FIRST, 2L, SECOND, 2L))).doesNotThrowAnyException();
        assertThatCode(() -> verify(5, Map.of(FIRST, 3L, SECOND, 2L))).doesNotThrowAnyException();
    }

    @Test
    void findsAnOffsetThatIsOneOffOrMissing() {
        assertThatThrownBy(() -> verify(5, Map.of(FIRST, 2L, SECOND, 2L))).hasMessageEndingWith("offset 2, not 3");
        assertThatThrownBy(() -> verify(5, Map.of(FIRST, 3L))).hasMessageContaining("partition 1");
    }

    private static void verify(long number, Map<TopicPartition, Long> offsets) {
        new TimeLookups.Answer(number, offsets).verify(List.of(FIRST, SECOND));
    }
}
