package io.highwater.systemtests.simulation;

import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The links between the brokers and the controller, each direction by itself. Clients can always reach a broker. */
final class Network {
    static final int CONTROLLER = 0;

    private final Scheduler scheduler;
    private final Condition[][] cuts;
    private final Condition[][] congestions;
    private final int[][] delaysMillis;
    private final Map<Integer, UnaryOperator<CopiedBatches>> tamperings = new HashMap<>();

    Network(Scheduler scheduler, Trace trace, int brokers) {
        this.scheduler = scheduler;
        cuts = new Condition[brokers + 1][brokers + 1];
        congestions = new Condition[brokers + 1][brokers + 1];
        delaysMillis = new int[brokers + 1][brokers + 1];
        for (int from = 0; from <= brokers; from++) {
            for (int to = 0; to <= brokers; to++) {
                String link = "link " + name(from) + " -> " + name(to);
                cuts[from][to] = new Condition(scheduler, trace, link + " is cut");
                congestions[from][to] = new Condition(scheduler, trace, link + " is slow");
            }
        }
    }

    /** While it holds, what is sent this way waits, as it does in TCP. */
    Condition cut(int from, int to) {
        return cuts[from][to];
    }

    Condition congestion(int from, int to) {
        return congestions[from][to];
    }

    /** Changes or empties the batches that are sent to a follower from now on. */
    void tamper(int follower, UnaryOperator<CopiedBatches> tampering) {
        tamperings.put(follower, tampering);
    }

    UnaryOperator<CopiedBatches> tampering(int follower) {
        return tamperings.getOrDefault(follower, UnaryOperator.identity());
    }

    /** Makes the link longer from now on. */
    void delay(int from, int to, int millis) {
        delaysMillis[from][to] = millis;
    }

    boolean connects(int one, int other) {
        return !cut(one, other).holds() && !cut(other, one).holds();
    }

    long latencyMillis(int from, int to) {
        return delaysMillis[from][to]
                + (congestion(from, to).holds() ? scheduler.between(20, 500) : scheduler.between(0, 2));
    }

    /** One direction of a new connection. */
    Lane lane(int from, int to) {
        return new Lane(scheduler, () -> latencyMillis(from, to), cut(from, to)::holds, Runnable::run);
    }

    private static String name(int node) {
        return node == CONTROLLER ? "controller" : Integer.toString(node);
    }
}
