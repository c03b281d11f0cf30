package io.highwater.metadata.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.metadata.Change;
import io.highwater.metadata.ClusterPolicy;
import io.highwater.metadata.Move;
import io.highwater.metadata.Partition;
import io.highwater.metadata.command.MoveOrder;
import io.highwater.metadata.settings.InternalTopics;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
    @ParameterizedTest
    @CsvSource({"1, 12000, 3, 4", "2000, 6, 3, 4", "12000, 1, 3, 6", "120, 100, 12, 18", "12, 1000, 30, 40"})
    void newBrokersAreFilledByCopyingJustTheirShare(int topics, int partitions, int before, int after) {
        Sketch cluster = Sketch.of(after).topics(topics, partitions, 3, before, null);

        int copied = cluster.carryOut(Planner.rebalance(cluster.image));

        assertThat(copied).isEqualTo(3 * topics * partitions / after * (after - before));
        assertEven(cluster, after);
        assertThat(Planner.rebalance(cluster.image)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, 10000", "100, 100", "2500, 4"})
    void aLargeClusterThatIgnoredItsRacksEndsUpAcrossThemAndEven(int topics, int partitions) {
        Sketch cluster = new Sketch(12, id -> "rack-" + id % 3).topics(topics, partitions, 3, 9, new Random(topics));

        cluster.carryOut(Planner.rebalance(cluster.image));

        assertThat(cluster.replicas().stream().flatMap(List::stream))
                .allMatch(replicas ->
                        replicas.stream().map(id -> id % 3).distinct().count() == 3);
        assertEven(cluster, 12);
        assertThat(Planner.rebalance(cluster.image)).isEmpty();
    }

    @Test
    void anyClusterWithoutRacksEndsUpEvenAndIsPlannedTheSameEachTime() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed * 7919L);
            int brokers = 3 + random.nextInt(10);
            Sketch cluster = Sketch.of(brokers);
            for (int topic = random.nextInt(20); topic >= 0; topic--) {
                cluster.topics(
                        1, 1 + random.nextInt(40), 1 + random.nextInt(3), 3 + random.nextInt(brokers - 2), random);
            }
            List<MoveOrder> plan = Planner.rebalance(cluster.image);
            assertThat(Planner.rebalance(cluster.image)).isEqualTo(plan);

            cluster.carryOut(plan);

            assertEven(cluster.replicas(), brokers, 3);
            assertThat(Planner.rebalance(cluster.image)).as("seed %d", seed).isEmpty();
        }
    }

    @Test
    void unevenLeadersAloneCostNoCopy() {
        Sketch cluster = Sketch.of(3).topic("orders", List.of(List.of(1, 2, 3), List.of(1, 2, 3), List.of(1, 3, 2)));

        List<MoveOrder> plan = Planner.rebalance(cluster.image);

        assertThat(plan).hasSize(2);
        assertThat(cluster.carryOut(plan)).isZero();
        assertEven(cluster, 3);
    }

    @Test
    void aRebalanceLeavesADownBrokerAsItIsAndEmptiesADrainingOne() {
        Sketch cluster =
                Sketch.of(6).topics(1, 12, 2, 3, null).down(1).draining(2).down(6);

        cluster.carryOut(Planner.rebalance(cluster.image));

        assertThat(IntStream.rangeClosed(1, 6).map(id -> load(cluster.replicas(), id, 2)))
                .containsExactly(8, 0, 6, 5, 5, 0);
    }

    @Test
    void aRebalanceBringsInternalTopicsUpToThreeReplicasAndNoOthers() {
        List<List<Integer>> single = List.of(List.of(1), List.of(1));
        Sketch cluster = Sketch.of(4).topic(InternalTopics.OFFSETS, single).topic("orders", single);

        cluster.carryOut(Planner.rebalance(cluster.image));

        assertThat(cluster.replicas(InternalTopics.OFFSETS)).allMatch(replicas -> replicas.size() == 3);
        assertThat(cluster.replicas("orders")).allMatch(replicas -> replicas.size() == 1);
    }

    @Test
    void aPartitionOnTheMoveCountsAsBeingWhereItIsGoing() {
        Sketch cluster = Sketch.of(2).topic("orders", List.of(List.of(1), List.of(1)));
        Move move = new Move(List.of(1), List.of(2), new Move.Batch(new UUID(3, 3), 0, 1, null), null);
        cluster.replace("orders", cluster.image.topic("orders").partition(0).withMove(move));

        assertThat(Planner.rebalance(cluster.image)).isEmpty();
        assertThat(Planner.drain(cluster.image, 2)).singleElement().satisfies(order -> {
            assertThat(order.plannedOn()).containsExactly(2);
            assertThat(order.target()).containsExactly(1);
        });
    }

    @Test
    void aLowerFactorKeepsTheReplicasThatAreInSync() {
        Sketch cluster = Sketch.of(3).topic("orders", List.of(List.of(1, 2, 3)));
        cluster.replace("orders", new Partition(0, List.of(1, 2, 3), List.of(3), List.of(2), 3, 1, 1, 2));

        assertThat(Planner.changeFactor(cluster.image, cluster.image.topic("orders"), 2))
                .singleElement()
                .satisfies(order -> assertThat(order.target()).containsExactlyInAnyOrder(2, 3));
    }

    @Test
    void aFactorAboveTheBrokersIsRefusedWithBothNumbers() {
        Sketch cluster =
                Sketch.of(4).topic("orders", List.of(List.of(1))).draining(4).down(3);

        assertThatThrownBy(() -> Planner.changeFactor(cluster.image, cluster.image.topic("orders"), 4))
                .hasMessageContaining(
                        "factor 4 needs 4 brokers, but the cluster has 3 (1, 2, 3), and 1 (4) being drained");
        assertThatThrownBy(() -> Planner.changeFactor(cluster.image, cluster.image.topic("orders"), 3))
                .hasMessageContainingAll("Partition 0 of 'orders' needs 3 brokers", "Start or add a broker");
    }

    @Test
    void aDrainIsRefusedIfATopicOrTheDefaultFactorNeedsTheBroker() {
        Sketch cluster = Sketch.of(3).topic("orders", List.of(List.of(1, 2, 3)));
        assertThatThrownBy(() -> Planner.drain(cluster.image, 1)).hasMessageContaining("'orders' needs 3 brokers");

        Sketch empty = Sketch.of(3).change(new Change.PolicyChanged(ClusterPolicy.DEFAULT));
        assertThatThrownBy(() -> Planner.drain(empty.image, 1))
                .hasMessageContaining("without broker 1 the cluster would have 2 (2, 3)");
    }

    private static void assertEven(Sketch cluster, int brokers) {
        assertEven(cluster.replicas(), brokers, 3);
        assertEven(cluster.replicas(), brokers, 1);
    }

    /** @param places how many of each partition's replicas count: 1 for the preferred leaders */
    private static void assertEven(List<List<List<Integer>>> topics, int brokers, int places) {
        assertThat(spread(topics, brokers, places)).isLessThanOrEqualTo(1);
        assertThat(topics.stream()
                        .filter(topic -> spread(List.of(topic), brokers, places) > 1)
                        .count())
                .as("uneven topics")
                .isZero();
    }

    private static int spread(List<List<List<Integer>>> topics, int brokers, int places) {
        IntSummaryStatistics loads = IntStream.rangeClosed(1, brokers)
                .map(id -> load(topics, id, places))
                .summaryStatistics();
        return loads.getMax() - loads.getMin();
    }

    private static int load(List<List<List<Integer>>> topics, int broker, int places) {
        return (int) topics.stream()
                .flatMap(List::stream)
                .mapToInt(replicas -> replicas.indexOf(broker))
                .filter(place -> place >= 0 && place < places)
                .count();
    }
}
