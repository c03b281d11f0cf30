package io.highwater.broker.groups.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.broker.groups.consumer.Assignor.Subscriber;
import io.highwater.metadata.PartitionId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AssignorsTest {
    private static final int SEEDS = 500;
    private static final UUID ORDERS = new UUID(1, 1);
    private static final UUID PAYMENTS = new UUID(1, 2);

    private final Assignor uniform = new UniformAssignor();
    private final Assignor range = new RangeAssignor();

    @Test
    void eachPartitionGoesToExactlyOneOfItsSubscribers() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Case group = Case.random(seed, false);
            for (Assignor assignor : List.of(uniform, range)) {
                List<Set<PartitionId>> shares = assignor.assign(group.subscribers, group.counts);

                List<PartitionId> all = shares.stream().flatMap(Set::stream).toList();
                assertThat(all).as("seed %d", seed).hasSameSizeAs(group.partitions());
                assertThat(new HashSet<>(all)).as("seed %d", seed).isEqualTo(group.partitions());
                for (int member = 0; member < shares.size(); member++) {
                    Set<UUID> topics = group.subscribers.get(member).topics();
                    assertThat(shares.get(member))
                            .as("seed %d", seed)
                            .allMatch(each -> topics.contains(each.topicId()));
                }
            }
        }
    }

    @Test
    void aChainOfSubscriptionsIsAssignedWholeThoughItWouldTakeThousandsOfRoundsToEvenOut() {
        List<Subscriber> chain = IntStream.range(0, 3_000)
                .mapToObj(i -> new Subscriber(Set.of(new UUID(0, i), new UUID(0, i + 1)), Set.of()))
                .toList();
        Map<UUID, Integer> counts = new HashMap<>();
        IntStream.range(0, 1_500).forEach(i -> counts.put(new UUID(0, i), 40));

        List<Set<PartitionId>> shares = uniform.assign(chain, counts);

        assertThat(shares.stream().flatMap(Set::stream).distinct().count()).isEqualTo(60_000);
    }

    @Test
    void subscriptionsThatPairEachMemberWithEveryTopicSeparatelyAreRefused() {
        Set<UUID> all = IntStream.range(0, 500).mapToObj(i -> new UUID(0, i)).collect(Collectors.toSet());
        List<Subscriber> group = new ArrayList<>(Collections.nCopies(500, new Subscriber(all, Set.of())));
        assertThat(uniform.assign(group, Map.of())).hasSize(500);

        all.forEach(topic -> group.add(new Subscriber(Set.of(topic), Set.of())));

        assertThatThrownBy(() -> uniform.assign(group, Map.of())).hasMessageContaining("pairs of a member and a topic");
    }

    @Test
    void noMemberHasAPartitionThatOneWithTwoFewerCouldTake() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Case group = Case.random(seed, false);
            List<Set<PartitionId>> shares = uniform.assign(group.subscribers, group.counts);

            for (Set<PartitionId> share : shares) {
                for (int other = 0; other < shares.size(); other++) {
                    Set<UUID> wanted = group.subscribers.get(other).topics();
                    if (share.size() > shares.get(other).size() + 1) {
                        assertThat(share).as("seed %d", seed).noneMatch(each -> wanted.contains(each.topicId()));
                    }
                }
            }
        }
    }

    @Test
    void aSettledGroupIsLeftAsItIsWhateverTheOrderOfItsMembers() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Case group = Case.random(seed, false);
            List<Set<PartitionId>> shares = uniform.assign(group.subscribers, group.counts);
            List<Subscriber> settled = new ArrayList<>();
            for (int member = 0; member < shares.size(); member++) {
                settled.add(new Subscriber(group.subscribers.get(member).topics(), shares.get(member)));
            }
            Collections.shuffle(settled, new Random(seed));

            assertThat(uniform.assign(settled, group.counts))
                    .as("seed %d", seed)
                    .isEqualTo(settled.stream().map(Subscriber::held).toList());
        }
    }

    @Test
    void withEqualSubscriptionsNoEvenAssignmentMovesFewerPartitions() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Case group = Case.random(seed, true);
            Set<PartitionId> partitions = group.partitions();
            List<Set<PartitionId>> shares = uniform.assign(group.subscribers, group.counts);

            int each = partitions.size() / shares.size();
            long kept = 0;
            long keepable = 0;
            int couldKeepOneMore = 0;
            for (int member = 0; member < shares.size(); member++) {
                Set<PartitionId> held = group.subscribers.get(member).held();
                long valid = held.stream().filter(partitions::contains).count();
                kept += held.stream().filter(shares.get(member)::contains).count();
                keepable += Math.min(valid, each);
                couldKeepOneMore += valid > each ? 1 : 0;
            }
            assertThat(kept)
                    .as("seed %d", seed)
                    .isEqualTo(keepable + Math.min(couldKeepOneMore, partitions.size() % shares.size()));
        }
    }

    @Test
    void everyMemberGetsSomeOfEachTopic() {
        Set<UUID> both = Set.of(ORDERS, PAYMENTS);
        Map<UUID, Integer> counts = Map.of(ORDERS, 6, PAYMENTS, 6);
        Subscriber newcomer = new Subscriber(both, Set.of());
        Subscriber first =
                new Subscriber(both, uniform.assign(List.of(newcomer), counts).get(0));

        assertThat(uniform.assign(List.of(first, newcomer, newcomer), counts))
                .allSatisfy(share -> assertThat(share)
                        .extracting(PartitionId::topicId)
                        .containsExactlyInAnyOrder(ORDERS, ORDERS, PAYMENTS, PAYMENTS));
    }

    @Test
    void rangeGivesAMemberTheSamePartitionsOfTopicsOfOneSize() {
        Subscriber member = new Subscriber(Set.of(ORDERS, PAYMENTS), Set.of());

        List<Set<PartitionId>> shares = range.assign(List.of(member, member, member), Map.of(ORDERS, 5, PAYMENTS, 5));

        assertThat(shares)
                .map(share -> share.stream().map(PartitionId::index).sorted().toList())
                .containsExactly(List.of(0, 0, 1, 1), List.of(2, 2, 3, 3), List.of(4, 4));
    }

    /** Members hold partitions at random, also of topics that they no longer want and beyond a topic's end. */
    private record Case(List<Subscriber> subscribers, Map<UUID, Integer> counts) {
        static Case random(int seed, boolean alike) {
            Random random = new Random(seed * 7919L);
            Map<UUID, Integer> counts = new HashMap<>();
            IntStream.range(0, 1 + random.nextInt(6)).forEach(n -> counts.put(new UUID(2, n), 1 + random.nextInt(20)));
            List<Subscriber> subscribers = new ArrayList<>();
            for (int left = 1 + random.nextInt(10); left > 0; left--) {
                Set<UUID> topics = counts.keySet().stream()
                        .filter(topic -> alike || random.nextBoolean())
                        .collect(Collectors.toSet());
                boolean likeTheFirst = !subscribers.isEmpty() && random.nextInt(3) == 0;
                subscribers.add(new Subscriber(likeTheFirst ? subscribers.get(0).topics() : topics, new HashSet<>()));
            }
            int holders = 1 + random.nextInt(subscribers.size());
            counts.forEach((topic, count) -> IntStream.rangeClosed(0, count)
                    .filter(index -> random.nextInt(5) > 0)
                    .forEach(index ->
                            subscribers.get(random.nextInt(holders)).held().add(new PartitionId(topic, index))));
            return new Case(subscribers, counts);
        }

        Set<PartitionId> partitions() {
            return subscribers.stream()
                    .flatMap(subscriber -> subscriber.topics().stream())
                    .flatMap(topic -> IntStream.range(0, counts.get(topic)).mapToObj(n -> new PartitionId(topic, n)))
                    .collect(Collectors.toSet());
        }
    }
}
