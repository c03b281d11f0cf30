package io.highwater.admin.moves;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Move;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A partition that is on the move. */
record Moving(Topic topic, Partition partition, Move move) {
    /**
     * By topic name and partition.
     *
     * @param broker if given, only the moves that add or remove a replica there
     */
    static List<Moving> in(ClusterImage image, @Nullable String topicName, @Nullable Integer broker) {
        List<Moving> found = new ArrayList<>();
        for (Topic topic : image.topics()) {
            if (topicName != null && !topicName.equals(topic.name())) {
                continue;
            }
            for (Partition partition : topic.partitions()) {
                Move move = partition.move();
                if (move != null
                        && (broker == null
                                || move.adding().contains(broker)
                                || partition.removing().contains(broker))) {
                    found.add(new Moving(topic, partition, move));
                }
            }
        }
        found.sort(Comparator.comparing(moving -> moving.topic().name()));
        return found;
    }

    PartitionId id() {
        return new PartitionId(topic.id(), partition.index());
    }
}
