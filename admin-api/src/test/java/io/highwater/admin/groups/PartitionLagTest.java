package io.highwater.admin.groups;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PartitionLagTest {
    @Test
    void aCommitPastTheEndHidesNoOtherPartitionsLag() {
        assertThat(PartitionLag.total(List.of(lag(90L, 10L), lag(3L, 10L)))).isEqualTo(7);
    }

    @Test
    void theTotalLeavesOutPartitionsWithoutACommitButNotThoseWithoutALeader() {
        assertThat(PartitionLag.total(List.of(lag(null, 10L), lag(3L, 10L)))).isEqualTo(7);
        assertThat(PartitionLag.total(List.of(lag(3L, null), lag(3L, 10L)))).isNull();
        assertThat(PartitionLag.total(List.of(lag(null, 10L)))).isNull();
    }

    private static PartitionLag lag(Long committed, Long highWatermark) {
        return PartitionLag.of(new TopicPartition("orders", 0), committed, highWatermark);
    }
}
