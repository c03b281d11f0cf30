package io.highwater.metadata.planning;

import static io.highwater.metadata.planning.Choice.NOBODY;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Does the bulk of the work on a layout, in time that grows with partitions times brokers. It fills the seats, mends the
 * racks, and hands seats from the fullest broker to the emptiest: within each topic, and then across them.
 */
final class Levelling {
    private final Layout layout;

    Levelling(Layout layout) {
        this.layout = layout;
    }

    void run() {
        // Small topics come last, so that their ties are broken by loads that are close to final.
        List<List<Choice>> topics = layout.topics.stream()
                .filter(choices -> !choices.isEmpty())
                .sorted(Comparator.comparingInt(choices -> -choices.size()))
                .toList();
        for (List<Choice> choices : topics) {
            choices.forEach(this::fill);
            new Scope(choices, layout.topicLoads.get(choices.get(0).topic)).level();
        }
        new Scope(topics.stream().flatMap(List::stream).toList(), layout.load).level();
    }

    private void fill(Choice choice) {
        for (int seat = choice.firstOpen; seat < choice.seats.length; seat++) {
            if (choice.seats[seat] == NOBODY) {
                int empty = seat;
                takeBest(choice, other -> other == empty);
            }
        }
        boolean mended = true;
        while (mended) {
            mended = takeBest(choice, seat -> layout.rackMates(choice, choice.seats[seat]) > 0);
        }
    }

    /** Makes the cheapest change to one of these seats that fills it or gains a rack. Returns whether there was one. */
    private boolean takeBest(Choice choice, IntPredicate seats) {
        int bestSeat = 0;
        int best = NOBODY;
        long least = Long.MAX_VALUE;
        for (int seat = choice.firstOpen; seat < choice.seats.length; seat++) {
            if (!seats.test(seat)) {
                continue;
            }
            for (int broker = 0; broker < layout.brokers(); broker++) {
                if (choice.canTake(broker)
                        && (choice.seats[seat] == NOBODY || layout.rackChange(choice, seat, broker) < 0)) {
                    long cost = layout.costChange(choice, seat, broker);
                    if (cost < least) {
                        least = cost;
                        bestSeat = seat;
                        best = broker;
                    }
                }
            }
        }
        if (best != NOBODY) {
            layout.seat(choice, bestSeat, best);
        }
        return best != NOBODY;
    }

    /** Some choices, and the load that they are to even out. */
    private final class Scope {
        private final List<Choice> choices;
        private final int[] load;
        private final List<List<Choice>> held = new ArrayList<>();
        private final Integer[] byLoad;

        /** For each giver and taker, how far the giver's choices have been searched. It only moves forward. */
        private final int[][] searched;

        Scope(List<Choice> choices, int[] load) {
            this.choices = choices;
            this.load = load;
            this.byLoad = IntStream.range(0, load.length).boxed().toArray(Integer[]::new);
            this.searched = new int[load.length][];
        }

        void level() {
            Arrays.stream(byLoad).forEach(broker -> held.add(new ArrayList<>()));
            // Followers are given away first, which leaves leaders where they are.
            hold(false);
            hold(true);
            Comparator<Integer> order =
                    Comparator.<Integer>comparingInt(broker -> load[broker]).thenComparingInt(b -> layout.load[b]);
            do {
                Arrays.sort(byLoad, order);
            } while (handOverOne());
        }

        private void hold(boolean leaders) {
            for (Choice choice : choices) {
                for (int seat = choice.firstOpen; seat < choice.seats.length; seat++) {
                    if (choice.ledBy(choice.seats[seat]) == leaders) {
                        held.get(choice.seats[seat]).add(choice);
                    }
                }
            }
        }

        private boolean handOverOne() {
            for (int fuller = byLoad.length - 1; fuller > 0; fuller--) {
                int giver = byLoad[fuller];
                for (int emptier = 0; load[giver] - load[byLoad[emptier]] > 1; emptier++) {
                    if (handOver(giver, byLoad[emptier])) {
                        return true;
                    }
                }
            }
            return false;
        }

        private boolean handOver(int giver, int taker) {
            if (searched[giver] == null) {
                searched[giver] = new int[load.length];
            }
            List<Choice> offered = held.get(giver);
            while (searched[giver][taker] < offered.size()) {
                Choice choice = offered.get(searched[giver][taker]++);
                int seat = choice.seatOf(giver);
                if (seat >= 0 && choice.canTake(taker) && layout.costChange(choice, seat, taker) < 0) {
                    layout.seat(choice, seat, taker);
                    held.get(taker).add(choice);
                    return true;
                }
            }
            return false;
        }
    }
}
