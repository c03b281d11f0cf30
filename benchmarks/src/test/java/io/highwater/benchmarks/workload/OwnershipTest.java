package io.highwater.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class OwnershipTest {
    private final Ownership ownership = new Ownership(4);

    @Test
    void settlesOnlyWhenEveryMemberHasAnEvenShare() {
        var settled = ownership.whenSharedBy(2);
        ownership.took(1, partitions(0, 1, 2, 3), 10);
        ownership.gaveUp(1, partitions(3));
        ownership.took(2, partitions(3), 20);
        ownership.gaveUp(1, partitions(2));
        assertThat(settled).isNotDone();

        ownership.took(2, partitions(2), 30);
        assertThat(settled).isCompletedWithValue(30L);
    }

    @Test
    void refusesASecondHolder() {
        ownership.took(1, partitions(0, 1), 10);
        assertThatThrownBy(() -> ownership.took(2, partitions(1), 20)).hasMessage("Members 1 and 2 both hold t-1");
    }

    private static List<TopicPartition> partitions(int... numbers) {
        return IntStream.of(numbers)
                .mapToObj(number -> new TopicPartition("t", number))
                .toList();
    }
}
