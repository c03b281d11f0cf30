package io.highwater.controller.topics;

import static io.highwater.controller.Fixtures.creation;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.controller.Fixtures;
import io.highwater.controller.rules.Story;
import io.highwater.metadata.Partition;
import java.util.Collection;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static Stream<Partition> partitions(Story story) {
        return story.image().topics().stream().flatMap(topic -> topic.partitions().stream());
    }

    /** The difference between the brokers that are named most and least often. */
    private static int spread(Collection<Integer> brokers, Stream<Integer> named) {
        List<Integer> ids = named.toList();
        IntSummaryStatistics counts =
                brokers.stream().mapToInt(id -> Collections.frequency(ids, id)).summaryStatistics();
        return counts.getMax() - counts.getMin();
    }

    @Test
    void everyTopicAndTheWholeClusterAreSpreadEvenly() {
        Random random = new Random(7);
        for (int brokers = 1; brokers <= 9; brokers++) {
            Story story = Story.withBrokers(brokers);
            Set<Integer> ids = story.image().brokers().keySet();
            for (int number = 0; number < 40; number++) {
                var creation = creation("t" + number, 1 + random.nextInt(20), 1 + random.nextInt(brokers));
                List<Partition> placed = story.send(creation).topic().partitions();
                String context = brokers + " brokers, " + creation;
                assertThat(placed)
                        .allSatisfy(partition -> assertThat(partition.replicas())
                                .doesNotHaveDuplicates()
                                .hasSize(creation.replicationFactor()));
                assertThat(spread(ids, placed.stream().map(Partition::leader)))
                        .as(context)
                        .isLessThanOrEqualTo(1);
                assertThat(spread(ids, placed.stream().flatMap(it -> it.replicas().stream())))
                        .as(context)
                        .isLessThanOrEqualTo(1);
                assertThat(spread(ids, partitions(story).map(Partition::leader)))
                        .as(context)
                        .isLessThanOrEqualTo(1);
                assertThat(spread(ids, partitions(story).flatMap(it -> it.replicas().stream())))
                        .as(context)
                        .isLessThanOrEqualTo(2);
            }
        }
    }

    @Test
    void aFailedBrokersPartitionsGoToAllTheOthers() {
        for (int brokers = 3; brokers <= 8; brokers++) {
            for (int factor = 2; factor <= 3; factor++) {
                Story story = Story.withBrokers(brokers);
                story.send(creation("t", 4 * brokers * (brokers - 1), factor));
                story.kill(1);
                List<Integer> survivors =
                        IntStream.rangeClosed(2, brokers).boxed().toList();
                assertThat(spread(survivors, partitions(story).map(Partition::leader)))
                        .as("%d brokers, factor %d", brokers, factor)
                        .isLessThanOrEqualTo(2);
            }
        }
    }

    @Test
    void topicsOfOnePartitionSpreadTheirLeadersAndSuccessorsToo() {
        Story story = Story.withBrokers(3);
        IntStream.range(0, 12).forEach(number -> story.send(creation("t" + number, 1, 3)));
        story.kill(1);
        assertThat(spread(List.of(2, 3), partitions(story).map(Partition::leader)))
                .isZero();
    }

    @Test
    void aPartitionSpansAsManyRacksAsItCan() {
        Story story = new Story(Fixtures.LIMITS);
        List<String> racks = List.of("a", "a", "a", "b", "b", "c");
        IntStream.range(0, racks.size()).forEach(id -> story.start(id, racks.get(id)));
        for (int factor = 2; factor <= 5; factor++) {
            int expected = Math.min(factor, 3);
            assertThat(story.send(creation("t" + factor, 30, factor)).topic().partitions())
                    .allSatisfy(partition -> assertThat(partition.replicas().stream()
                                    .map(racks::get)
                                    .distinct())
                            .hasSize(expected));
        }
    }

    @Test
    void aFencedBrokerIsUsedOnlyWhenTheFactorNeedsIt() {
        Story story = Story.withBrokers(4);
        story.kill(2);
        assertThat(story.send(creation("t", 12, 3)).topic().partitions())
                .allSatisfy(partition -> assertThat(partition.replicas()).doesNotContain(2));
    }
}
