package io.highwater.controller.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.controller.Fixtures;
import io.highwater.controller.rules.Story;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.Move;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.MoveOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class EntryFormatTest {
    @Test
    void cancellingAsManyMovesAsThereMayBeFitsInOneEntry() {
        Story story = Story.withBrokers(20);
        Random random = new Random(1);
        List<MoveOrder> orders = new ArrayList<>();
        while (orders.size() < Move.MOST_AT_ONCE) {
            List<List<Integer>> replicas = new ArrayList<>();
            while (replicas.size() < 10_000) {
                replicas.add(threeBrokers(random));
            }
            Topic topic = story.send(Fixtures.assigned("t" + orders.size(), replicas, Map.of()))
                    .topic();
            topic.partitions()
                    .forEach(partition -> orders.add(
                            new MoveOrder(new PartitionId(topic.id(), partition.index()), threeBrokers(random), null)));
        }
        story.send(new Command.StartMoves(UUID.randomUUID(), orders, 1_000_000L, 1L << 40, false));

        story.send(new Command.CancelMoves(UUID.randomUUID(), null));

        ChangeSet largest = story.log().get(story.log().size() - 1);
        assertThat(largest.changes()).hasSizeGreaterThan(Move.MOST_AT_ONCE);
        assertThat(EntryFormat.encode(largest).size()).isLessThan(RaftOptions.MAX_ENTRY_BYTES / 2);
    }

    private static List<Integer> threeBrokers(Random random) {
        return random.ints(1, 21).distinct().limit(3).boxed().toList();
    }
}
