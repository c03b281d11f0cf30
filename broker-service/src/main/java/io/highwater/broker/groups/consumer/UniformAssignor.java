package io.highwater.broker.groups.consumer;

import io.highwater.metadata.PartitionId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Evens out the number of partitions per member: in the end no member has a partition that another, with two fewer,
 * could take. It first settles how many each member gets and only then which, so a partition stays where it is unless
 * its member has too many. An assignment that is already even is left as it is.
 */
final class UniformAssignor implements Assignor {
    /** Any run in this order has some of every topic, so that one busy topic does not fall to one member. */
    private static final Comparator<PartitionId> MIXING_TOPICS =
            Comparator.comparingInt(PartitionId::index).thenComparing(PartitionId::topicId);

    /** Past this many, the shares stay as even as they have become. Members that subscribe alike need one round. */
    private static final int MAX_STEPS = 300_000;

    @Override
    public List<Set<PartitionId>> assign(List<Subscriber> subscribers, Map<UUID, Integer> partitionCounts) {
        int[] loads = new int[subscribers.size()];
        Map<PartitionId, Integer> holders = new HashMap<>();
        List<Set<PartitionId>> shares = new ArrayList<>();
        for (Subscriber subscriber : subscribers) {
            subscriber.held().forEach(partition -> holders.put(partition, shares.size()));
            shares.add(new HashSet<>());
        }
        List<Pool> pools = new ArrayList<>();
        for (Audience audience : Assignor.audiences(subscribers)) {
            List<PartitionId> partitions = new ArrayList<>();
            for (UUID topic : audience.topics()) {
                IntStream.range(0, partitionCounts.getOrDefault(topic, 0))
                        .forEach(index -> partitions.add(new PartitionId(topic, index)));
            }
            pools.add(new Pool(audience.members(), partitions, holders, loads));
        }

        // What few members can take is placed first, so that the rest can fill in around it.
        pools.sort(Comparator.comparingInt(pool -> pool.seats.size()));
        pools.forEach(Pool::placeUnheld);
        // Every move lowers the sum of the squared loads, so this ends. But along a chain of members that each share a
        // topic with the next, load spreads by one member a round, and an event loop cannot wait for that.
        long steps = 0;
        for (boolean moved = true; moved && steps < MAX_STEPS; ) {
            moved = false;
            for (Pool pool : pools) {
                int moves = pool.evenOut();
                moved |= moves > 0;
                steps += moves + pool.seats.size();
            }
        }
        pools.forEach(pool -> pool.deal(shares));
        return shares;
    }

    /** The partitions of all topics that have the same subscribers. For the balance, one is as good as another. */
    private static final class Pool {
        private final List<Seat> seats = new ArrayList<>();
        private final List<PartitionId> free = new ArrayList<>();
        private final int[] loads;
        private final Comparator<Seat> byLoad;

        Pool(List<Integer> audience, List<PartitionId> partitions, Map<PartitionId, Integer> holders, int[] loads) {
            this.loads = loads;
            // Among equals, the last is the one with the most that it does not hold yet, which costs nothing to move.
            this.byLoad = Comparator.<Seat>comparingInt(seat -> loads[seat.member])
                    .thenComparingInt(seat -> seat.quota - seat.held.size())
                    .thenComparingInt(seat -> seat.member);
            Map<Integer, Seat> seatsByMember = new HashMap<>();
            for (int member : audience) {
                Seat seat = new Seat(member);
                seats.add(seat);
                seatsByMember.put(member, seat);
            }
            partitions.sort(MIXING_TOPICS);
            for (PartitionId partition : partitions) {
                Seat holder = seatsByMember.get(holders.getOrDefault(partition, -1));
                if (holder == null) {
                    free.add(partition);
                } else {
                    holder.held.add(partition);
                    resize(holder, 1);
                }
            }
        }

        void placeUnheld() {
            TreeSet<Seat> takers = new TreeSet<>(byLoad);
            takers.addAll(seats);
            for (int left = free.size(); left > 0; left--) {
                Seat lightest = Objects.requireNonNull(takers.pollFirst());
                resize(lightest, 1);
                takers.add(lightest);
            }
        }

        /** Returns how many partitions it moved. */
        int evenOut() {
            int least =
                    seats.stream().mapToInt(seat -> loads[seat.member]).min().orElseThrow();
            TreeSet<Seat> givers = new TreeSet<>(byLoad);
            seats.stream()
                    .filter(seat -> seat.quota > 0 && loads[seat.member] > least + 1)
                    .forEach(givers::add);
            if (givers.isEmpty()) {
                return 0;
            }
            int moves = 0;
            TreeSet<Seat> takers = new TreeSet<>(byLoad);
            takers.addAll(seats);
            while (!givers.isEmpty() && loads[givers.last().member] > loads[takers.first().member] + 1) {
                Seat giver = Objects.requireNonNull(givers.pollLast());
                Seat taker = Objects.requireNonNull(takers.pollFirst());
                takers.remove(giver);
                givers.remove(taker);
                moves++;
                resize(giver, -1);
                resize(taker, 1);
                takers.add(giver);
                takers.add(taker);
                if (giver.quota > 0) {
                    givers.add(giver);
                }
            }
            return moves;
        }

        void deal(List<Set<PartitionId>> shares) {
            for (Seat seat : seats) {
                int kept = Math.min(seat.quota, seat.held.size());
                shares.get(seat.member).addAll(seat.held.subList(0, kept));
                free.addAll(seat.held.subList(kept, seat.held.size()));
            }
            free.sort(MIXING_TOPICS);
            int next = 0;
            for (Seat seat : seats) {
                int lacking = Math.max(0, seat.quota - seat.held.size());
                shares.get(seat.member).addAll(free.subList(next, next + lacking));
                next += lacking;
            }
        }

        private void resize(Seat seat, int change) {
            seat.quota += change;
            loads[seat.member] += change;
        }
    }

    /** One member's part in a pool. */
    private static final class Seat {
        final int member;
        final List<PartitionId> held = new ArrayList<>();
        int quota;

        Seat(int member) {
            this.member = member;
        }
    }
}
