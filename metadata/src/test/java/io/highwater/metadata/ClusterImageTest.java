package io.highwater.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClusterImageTest {
    private final Topic orders = topic("orders");
    private final Topic payments = topic("payments");
    private final ClusterImage image = ClusterImage.EMPTY.with(
            List.of(
                    new Change.ClusterFormed("cluster", UUID.randomUUID()),
                    new Change.TopicCreated(orders),
                    new Change.TopicCreated(payments),
                    new Change.ProducerIdsAllocated(1000)),
            5);

    @Test
    void aChangeLeavesTheOldImageAndOtherTopicsAlone() {
        Partition moved = new Partition(0, List.of(1, 2), List.of(2), List.of(), 2, 1, 1, 1);

        ClusterImage next = image.apply(new ChangeSet(
                5, 6, 0, List.of(new Change.PartitionChanged(orders.id(), moved, ChangeReason.BROKER_DOWN))));

        assertThat(next.partition(new PartitionId(orders.id(), 0))).isEqualTo(moved);
        assertThat(next.topic("payments")).isSameAs(payments);
        assertThat(image.topic("orders")).isSameAs(orders);
    }

    @Test
    void onlyTheNewestSpentIdsAreRemembered() {
        List<UUID> ids = Stream.generate(UUID::randomUUID)
                .limit(ClusterImage.SPENT_IDS_KEPT + 1)
                .toList();

        ClusterImage next = image.with(
                List.of(new Change.IdsSpent(ids.subList(0, 2)), new Change.IdsSpent(ids.subList(2, ids.size()))), 6);

        assertThat(Stream.of(0, 1, ids.size() - 1).map(ids::get).map(next::spent))
                .containsExactly(false, true, true);
    }

    @Test
    void aTopicCreatedAgainIsAnotherTopic() {
        Topic again = topic("orders");

        ClusterImage next =
                image.with(List.of(new Change.TopicDeleted(orders.id()), new Change.TopicCreated(again)), 6);

        assertThat(next.topic("orders")).isEqualTo(again);
        assertThat(next.topic(orders.id())).isNull();
    }

    @Test
    void changesThatWereDecidedOnAnotherVersionAreRefused() {
        assertThatThrownBy(() -> image.apply(new ChangeSet(4, 6, 0, List.of()))).hasMessageContaining("version 4");
    }

    @Test
    void aWholeImageReplacesWhateverWasThere() {
        ClusterImage other = ClusterImage.EMPTY.with(List.of(new Change.TopicCreated(topic("stale"))), 2);

        assertThat(other.apply(image.asChangeSet(0))).usingRecursiveComparison().isEqualTo(image);
    }

    @Test
    void aBrokersShareOfATopicIsSpreadOverItsLoopsWhateverItsStride() {
        for (int stride = 1; stride <= 6; stride++) {
            int[] counts = new int[4];
            for (int i = 0; i < 400; i++) {
                counts[new PartitionId(new UUID(1, 2), i * stride).shard(counts.length)]++;
            }
            assertThat(Arrays.stream(counts)).allMatch(count -> count >= 90 && count <= 110);
        }
    }

    private static Topic topic(String name) {
        Partition partition = new Partition(0, List.of(1, 2), List.of(1, 2), List.of(), 1, 0, 0, 1);
        return new Topic(UUID.randomUUID(), name, Map.of(), List.of(partition));
    }
}
