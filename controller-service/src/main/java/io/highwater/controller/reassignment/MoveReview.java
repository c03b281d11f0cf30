package io.highwater.controller.reassignment;

import io.highwater.metadata.Change;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Move;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes every move as far as the image allows, and starts waiting ones as their brokers have room, oldest first. */
public final class MoveReview {
    /** More would only share the same rate, and hold their old and new copies on the disks for longer. */
    static final int MOST_COPIES_PER_BROKER = 32;

    private static final long REVIEW_EVERY_MILLIS = 100;

    private long reviewedVersion = -1;
    private long nextReviewMillis = Long.MIN_VALUE;

    private record Waiting(long sinceMillis, MoveRule rule) {}

    /** Only a new image can let a move go on. */
    public List<Change> tick(ClusterImage image, long nowMillis) {
        if (image.version() == reviewedVersion || nowMillis < nextReviewMillis) {
            return List.of();
        }
        reviewedVersion = image.version();
        nextReviewMillis = nowMillis + REVIEW_EVERY_MILLIS;
        return steps(image);
    }

    static List<Change> steps(ClusterImage image) {
        List<Change> changes = new ArrayList<>();
        List<Waiting> waiting = new ArrayList<>();
        Map<Integer, Integer> copies = new HashMap<>();
        for (Topic topic : image.topics()) {
            for (Partition found : topic.partitions()) {
                Partition partition = advance(image, topic, found, changes);
                Move move = partition.move();
                if (move == null || partition.offline()) {
                    continue;
                }
                for (int id : move.target()) {
                    if (partition.movingIn(id)) {
                        copies.merge(id, 1, Integer::sum);
                    }
                }
                if (partition.moveStage() == Move.Stage.WAITING) {
                    waiting.add(new Waiting(move.batch().startedMillis(), new MoveRule(image, topic, partition, move)));
                }
            }
        }
        waiting.sort(Comparator.comparingLong(Waiting::sinceMillis));
        for (Waiting next : waiting) {
            List<Integer> brokers = next.rule().missing();
            if (brokers.stream()
                    .allMatch(
                            id -> copies.getOrDefault(id, 0) < MOST_COPIES_PER_BROKER && MoveRule.active(image, id))) {
                brokers.forEach(id -> copies.merge(id, 1, Integer::sum));
                changes.add(next.rule().start());
            }
        }
        return changes;
    }

    /** The partition after the steps that it can take now, which are added to the changes. */
    private static Partition advance(ClusterImage image, Topic topic, Partition found, List<Change> changes) {
        Partition partition = found;
        for (Move move = partition.move(); move != null; move = partition.move()) {
            Change.PartitionChanged step = new MoveRule(image, topic, partition, move).step();
            if (step == null) {
                break;
            }
            changes.add(step);
            partition = step.partition();
        }
        return partition;
    }
}
