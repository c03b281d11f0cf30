package io.highwater.metadata.planning;

import static io.highwater.metadata.planning.Choice.NOBODY;

import io.highwater.metadata.Broker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;

/**
 * Brokers chosen for every partition, and what that costs. In order of weight, the cost counts: the pairs of a
 * partition's brokers that share a rack, the pairs of a topic's partitions that share a broker, the pairs of any
 * partitions that share a broker, and the moves. Counting pairs makes the most even spread the cheapest.
 */
final class Layout {
    static final long MOVE = 1;
    static final long CLUSTER_PAIR = 1L << 10;
    static final long TOPIC_PAIR = 1L << 28;
    static final long RACK_PAIR = 1L << 46;

    /** How many partitions each broker is chosen for. */
    final int[] load;

    /** The same for each topic. */
    final List<int[]> topicLoads = new ArrayList<>();

    /** For each topic, the choices that have an open seat. */
    final List<List<Choice>> topics = new ArrayList<>();

    private final int[] ids;
    private final boolean[][] sharesRack;

    /** @param brokers in order of id */
    Layout(Collection<Broker> brokers) {
        List<Broker> all = List.copyOf(brokers);
        ids = all.stream().mapToInt(Broker::id).toArray();
        load = new int[ids.length];
        sharesRack = new boolean[ids.length][ids.length];
        for (int one = 0; one < ids.length; one++) {
            for (int other = 0; other < ids.length; other++) {
                sharesRack[one][other] = one != other && all.get(one).sharesRackWith(all.get(other));
            }
        }
    }

    /** The partitions that are added from now on belong to another topic. */
    void beginTopic() {
        topicLoads.add(new int[ids.length]);
        topics.add(new ArrayList<>());
    }

    /** Adds a partition. Its present brokers keep their seats for now, as far as they are candidates. */
    Choice add(Wish wish) {
        int[] seats = new int[wish.count()];
        Arrays.fill(seats, NOBODY);
        BitSet candidates = new BitSet(ids.length);
        wish.candidates().forEach(id -> candidates.set(indexOf(id)));
        int[] present = wish.present().stream().mapToInt(this::indexOf).toArray();
        Choice choice = new Choice(topics.size() - 1, seats, wish.given().size(), candidates, present);
        int seat = 0;
        for (int id : wish.given()) {
            seat(choice, seat++, indexOf(id));
        }
        for (int broker : present) {
            if (seat < seats.length && choice.canTake(broker)) {
                seat(choice, seat++, broker);
            }
        }
        if (choice.firstOpen < seats.length) {
            topics.get(choice.topic).add(choice);
        }
        return choice;
    }

    /** Fills every open seat, at the least cost. */
    void solve() {
        new Levelling(this).run();
        new Exchanges(this).run();
    }

    List<Integer> brokerIds(Choice choice) {
        return Arrays.stream(choice.seats).mapToObj(broker -> ids[broker]).toList();
    }

    int brokers() {
        return ids.length;
    }

    void seat(Choice choice, int seat, int broker) {
        int[] topicLoad = topicLoads.get(choice.topic);
        int leaving = choice.seats[seat];
        if (leaving != NOBODY) {
            topicLoad[leaving]--;
            load[leaving]--;
        }
        topicLoad[broker]++;
        load[broker]++;
        choice.seats[seat] = broker;
    }

    boolean sharesRack(int one, int other) {
        return sharesRack[one][other];
    }

    /** How many of the choice's other brokers are in this one's rack. */
    int rackMates(Choice choice, int broker) {
        int mates = 0;
        for (int seated : choice.seats) {
            mates += seated != NOBODY && sharesRack[broker][seated] ? 1 : 0;
        }
        return mates;
    }

    /** How many more pairs share a rack once a seat goes to this broker. */
    int rackChange(Choice choice, int seat, int broker) {
        int leaving = choice.seats[seat];
        if (leaving == NOBODY) {
            return rackMates(choice, broker);
        }
        return sharesRack[leaving][broker] ? 0 : rackMates(choice, broker) - rackMates(choice, leaving);
    }

    /** What the cost rises by once a seat goes to this broker. */
    long costChange(Choice choice, int seat, int broker) {
        int[] topicLoad = topicLoads.get(choice.topic);
        long change = RACK_PAIR * rackChange(choice, seat, broker)
                + TOPIC_PAIR * topicLoad[broker]
                + CLUSTER_PAIR * load[broker]
                + MOVE * choice.movesFor(broker);
        int leaving = choice.seats[seat];
        return leaving == NOBODY
                ? change
                : change
                        - TOPIC_PAIR * (topicLoad[leaving] - 1)
                        - CLUSTER_PAIR * (load[leaving] - 1)
                        - MOVE * choice.movesFor(leaving);
    }

    private int indexOf(int id) {
        return Arrays.binarySearch(ids, id);
    }
}
