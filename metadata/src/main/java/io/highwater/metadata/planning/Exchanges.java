package io.highwater.metadata.planning;

import static io.highwater.metadata.planning.Layout.CLUSTER_PAIR;
import static io.highwater.metadata.planning.Layout.MOVE;
import static io.highwater.metadata.planning.Layout.RACK_PAIR;
import static io.highwater.metadata.planning.Layout.TOPIC_PAIR;

import java.util.Arrays;
import java.util.List;

/**
 * Finds the gains that take several changes at once, such as A giving a seat to B so that B can give one to C.
 *
 * <p>A layout is a flow from partitions, through a topic's share of a broker, to brokers, and its cost is convex. So it
 * is the cheapest exactly when the graph of possible changes has no cycle of negative cost. This looks for such cycles
 * by Bellman-Ford, and carries each out. An edge leads from what gives up a seat to what gains one.
 */
final class Exchanges {
    /** Bounds the search, so that a plan takes near-linear time. A step is one partition and one broker. */
    private static final long MAX_STEPS = 10_000_000;

    private static final int LEAST_PASSES = 20;
    private static final int NONE = -1;

    private final Layout layout;
    private final List<Choice> choices;
    private final int brokers;

    // The nodes are the brokers, then the cluster, then the choices, then each topic's share of each broker.
    private final int cluster;
    private final int firstChoice;
    private final int firstShare;

    private final long[] distance;
    private final int[] previous;

    /** For a share that was reached straight from another of its rack: the choice that changes hands. */
    private final int[] through;

    private boolean shortened;

    Exchanges(Layout layout) {
        this.layout = layout;
        choices = layout.topics.stream().flatMap(List::stream).toList();
        brokers = layout.brokers();
        cluster = brokers;
        firstChoice = cluster + 1;
        firstShare = firstChoice + choices.size();
        distance = new long[firstShare + layout.topics.size() * brokers];
        previous = new int[distance.length];
        through = new int[distance.length];
    }

    void run() {
        long passes = Math.max(LEAST_PASSES, MAX_STEPS / Math.max(1, (long) choices.size() * brokers));
        forget();
        for (long pass = 0; pass < passes && shorten(); pass++) {
            if (carryOutCycles()) {
                forget();
            }
        }
    }

    private void forget() {
        Arrays.fill(distance, 0);
        Arrays.fill(previous, NONE);
    }

    /** Tries every edge once, in the order in which a cycle would take them. Returns whether any was a short cut. */
    private boolean shorten() {
        shortened = false;
        for (int broker = 0; broker < brokers; broker++) {
            relax(cluster, broker, -CLUSTER_PAIR * (layout.load[broker] - 1), NONE);
        }
        int index = 0;
        for (int topic = 0; topic < layout.topics.size(); topic++) {
            int open = layout.topics.get(topic).size();
            int[] load = layout.topicLoads.get(topic);
            for (int broker = 0; open > 0 && broker < brokers; broker++) {
                if (load[broker] > 0) {
                    relax(broker, share(topic, broker), -TOPIC_PAIR * (load[broker] - 1), NONE);
                }
            }
            for (int end = index + open; index < end; index++) {
                shortenThrough(index);
            }
            for (int broker = 0; open > 0 && broker < brokers; broker++) {
                relax(share(topic, broker), broker, TOPIC_PAIR * load[broker], NONE);
            }
        }
        for (int broker = 0; broker < brokers; broker++) {
            relax(broker, cluster, CLUSTER_PAIR * layout.load[broker], NONE);
        }
        return shortened;
    }

    /**
     * A change of rack goes through the choice's own node. A cycle passes that once, so it never counts on the same
     * place in a rack twice.
     */
    private void shortenThrough(int index) {
        Choice choice = choices.get(index);
        int node = firstChoice + index;
        for (int seat = choice.firstOpen; seat < choice.seats.length; seat++) {
            int giver = choice.seats[seat];
            relax(share(choice.topic, giver), node, -seatCost(choice, giver), NONE);
        }
        for (int taker = 0; taker < brokers; taker++) {
            if (!choice.canTake(taker)) {
                continue;
            }
            relax(node, share(choice.topic, taker), seatCost(choice, taker), NONE);
            for (int seat = choice.firstOpen; seat < choice.seats.length; seat++) {
                int giver = choice.seats[seat];
                if (layout.sharesRack(giver, taker)) {
                    long cost = MOVE * (choice.movesFor(taker) - choice.movesFor(giver));
                    relax(share(choice.topic, giver), share(choice.topic, taker), cost, index);
                }
            }
        }
    }

    private long seatCost(Choice choice, int broker) {
        return RACK_PAIR * layout.rackMates(choice, broker) + MOVE * choice.movesFor(broker);
    }

    private void relax(int from, int to, long cost, int choice) {
        if (distance[from] + cost < distance[to]) {
            distance[to] = distance[from] + cost;
            previous[to] = from;
            through[to] = choice;
            shortened = true;
        }
    }

    /** Every cycle among the shortest paths has a negative cost, and no two share a node. */
    private boolean carryOutCycles() {
        boolean found = false;
        int[] seenFrom = new int[distance.length];
        Arrays.fill(seenFrom, NONE);
        for (int start = 0; start < distance.length; start++) {
            int node = start;
            while (node != NONE && seenFrom[node] == NONE) {
                seenFrom[node] = start;
                node = previous[node];
            }
            if (node != NONE && seenFrom[node] == start) {
                carryOut(node);
                found = true;
            }
        }
        return found;
    }

    private void carryOut(int start) {
        int node = start;
        do {
            int from = previous[node];
            if (node >= firstShare && from >= firstChoice) {
                boolean direct = from >= firstShare;
                Choice choice = choices.get(direct ? through[node] : from - firstChoice);
                layout.seat(choice, choice.seatOf(brokerOf(direct ? from : previous[from])), brokerOf(node));
            }
            node = from;
        } while (node != start);
    }

    private int share(int topic, int broker) {
        return firstShare + topic * brokers + broker;
    }

    private int brokerOf(int share) {
        return (share - firstShare) % brokers;
    }
}
