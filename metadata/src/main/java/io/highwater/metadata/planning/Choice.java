package io.highwater.metadata.planning;

import java.util.BitSet;

/** The brokers that are being chosen for one partition. Brokers are known by their index in the {@link Layout}. */
final class Choice {
    static final int NOBODY = -1;

    /** The topic's index in the layout. */
    final int topic;

    /** The chosen brokers. Those before {@link #firstOpen} are given, and stay. */
    final int[] seats;

    final int firstOpen;
    private final BitSet candidates;
    private final int[] present;

    /** @param present the brokers that have the partition now, the preferred leader first */
    Choice(int topic, int[] seats, int firstOpen, BitSet candidates, int[] present) {
        this.topic = topic;
        this.seats = seats;
        this.firstOpen = firstOpen;
        this.candidates = candidates;
        this.present = present;
    }

    boolean canTake(int broker) {
        return candidates.get(broker) && indexOf(seats, broker) < 0;
    }

    /** The broker's seat, or a negative number. */
    int seatOf(int broker) {
        return indexOf(seats, broker);
    }

    /** How many moves it takes to seat this broker: none if it has the partition already. */
    int movesFor(int broker) {
        return indexOf(present, broker) < 0 ? 1 : 0;
    }

    boolean ledBy(int broker) {
        return indexOf(present, broker) == 0;
    }

    private static int indexOf(int[] brokers, int broker) {
        for (int index = 0; index < brokers.length; index++) {
            if (brokers[index] == broker) {
                return index;
            }
        }
        return -1;
    }
}
