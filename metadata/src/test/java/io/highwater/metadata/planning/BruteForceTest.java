package io.highwater.metadata.planning;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Topic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Small random clusters, in which every possible layout is tried. None may be better than the planner's. */
class BruteForceTest {
    private static final int SEEDS = 300;

    /** A partition, and every set of brokers that it could be given. */
    private record Slot(int topic, List<Integer> before, List<List<Integer>> options) {}

    @Test
    void aRebalanceGivesTheBestSpreadInTheFewestMoves() {
        forEachCluster(cluster -> {
            List<Slot> slots = slots(cluster, (before, after) -> after.size() == before.size());
            List<List<Integer>> leadersBefore = flat(cluster, replicas -> replicas.subList(0, 1));

            cluster.carryOut(Planner.rebalance(cluster.image));

            assertBest(cluster.image, slots, flat(cluster, replicas -> replicas));
            List<List<Integer>> after = flat(cluster, replicas -> replicas);
            List<Slot> leaders = IntStream.range(0, slots.size())
                    .mapToObj(index -> new Slot(
                            slots.get(index).topic(),
                            leadersBefore.get(index),
                            after.get(index).stream().map(List::of).toList()))
                    .toList();
            assertBest(cluster.image, leaders, flat(cluster, replicas -> replicas.subList(0, 1)));
            assertThat(Planner.rebalance(cluster.image)).isEmpty();
        });
    }

    @Test
    void aDrainMovesOnlyThatBrokersReplicasAndSpreadsThemBest() {
        forEachCluster(cluster -> {
            List<Slot> slots = slots(
                    cluster,
                    (before, after) -> after.size() == before.size()
                            && !after.contains(1)
                            && before.stream().allMatch(id -> id == 1 || after.contains(id)));

            cluster.carryOut(Planner.drain(cluster.image, 1));

            assertBest(cluster.image, slots, flat(cluster, replicas -> replicas));
        });
    }

    @Test
    void aNewFactorOnlyAddsOrOnlyRemovesAndSpreadsBest() {
        for (int each : List.of(1, 2, 3)) {
            forEachCluster(cluster -> {
                Topic topic = cluster.image.topic("t0");
                List<Slot> slots = new ArrayList<>(slots(
                        cluster,
                        (before, after) -> after.size() == each
                                && after.contains(before.get(0))
                                && (after.containsAll(before) || before.containsAll(after))));
                slots.replaceAll(slot ->
                        slot.topic() == 0 ? slot : new Slot(slot.topic(), slot.before(), List.of(slot.before())));

                cluster.carryOut(Planner.changeFactor(cluster.image, topic, each));

                assertBest(cluster.image, slots, flat(cluster, replicas -> replicas));
            });
        }
    }

    private static void forEachCluster(Consumer<Sketch> check) {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed * 7919L);
            int brokers = 4 + random.nextInt(2);
            int racks = random.nextInt(4);
            Sketch cluster = new Sketch(brokers, id -> racks == 0 ? null : "rack-" + random.nextInt(racks + 1));
            for (int left = brokers == 4 ? 5 : 4; left > 0; ) {
                int partitions = 1 + random.nextInt(left);
                int factor = 1 + random.nextInt(3);
                cluster.topics(1, partitions, factor, factor + random.nextInt(brokers - factor + 1), random);
                left -= partitions;
            }
            try {
                check.accept(cluster);
            } catch (AssertionError e) {
                throw new AssertionError("Seed " + seed, e);
            }
        }
    }

    private static List<Slot> slots(Sketch cluster, BiPredicate<List<Integer>, List<Integer>> allowed) {
        int brokers = cluster.image.brokers().size();
        List<List<Integer>> subsets = IntStream.range(1, 1 << brokers)
                .mapToObj(bits -> IntStream.rangeClosed(1, brokers)
                        .filter(id -> (bits >> (id - 1) & 1) == 1)
                        .boxed()
                        .toList())
                .toList();
        List<Slot> slots = new ArrayList<>();
        List<List<List<Integer>>> topics = cluster.replicas();
        for (int topic = 0; topic < topics.size(); topic++) {
            for (List<Integer> before : topics.get(topic)) {
                slots.add(new Slot(
                        topic,
                        before,
                        subsets.stream()
                                .filter(after -> allowed.test(before, after))
                                .toList()));
            }
        }
        return slots;
    }

    private static List<List<Integer>> flat(Sketch cluster, Function<List<Integer>, List<Integer>> part) {
        return cluster.replicas().stream().flatMap(List::stream).map(part).toList();
    }

    private static void assertBest(ClusterImage image, List<Slot> slots, List<List<Integer>> planned) {
        for (int index = 0; index < slots.size(); index++) {
            assertThat(slots.get(index).options().stream().map(Set::copyOf)).contains(Set.copyOf(planned.get(index)));
        }
        assertThat(score(image, slots, planned)).isEqualTo(best(image, slots, new ArrayList<>()));
    }

    private static int[] best(ClusterImage image, List<Slot> slots, List<List<Integer>> chosen) {
        if (chosen.size() == slots.size()) {
            return score(image, slots, chosen);
        }
        int[] best = null;
        for (List<Integer> option : slots.get(chosen.size()).options()) {
            chosen.add(option);
            int[] score = best(image, slots, chosen);
            best = best == null || Arrays.compare(score, best) < 0 ? score : best;
            chosen.remove(chosen.size() - 1);
        }
        return best;
    }

    /** Replicas that share a rack, the unevenness of topics, that of the cluster, and the moves. */
    private static int[] score(ClusterImage image, List<Slot> slots, List<List<Integer>> chosen) {
        int[] score = new int[4];
        int[] load = new int[image.brokers().size() + 1];
        int[][] topicLoad = new int[image.topics().size()][load.length];
        for (int index = 0; index < slots.size(); index++) {
            Slot slot = slots.get(index);
            for (int id : chosen.get(index)) {
                for (int other : chosen.get(index)) {
                    score[0] += id < other && image.broker(id).sharesRackWith(image.broker(other)) ? 1 : 0;
                }
                score[1] += topicLoad[slot.topic()][id]++;
                score[2] += load[id]++;
                score[3] += slot.before().contains(id) ? 0 : 1;
            }
        }
        return score;
    }
}
