package io.highwater.systemtests.chaos;

import io.highwater.systemtests.chaos.FaultKind.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An endless series of rounds of overlapping faults, which follows from the seed and the cluster's shape alone. */
final class Schedule {
    private static final int MAX_FAULTS_PER_ROUND = 3;

    /**
     * @param healFirst whether the round waits until the cluster is whole; otherwise it hits one that is recovering
     * @param rest the calm before the round
     */
    record Round(boolean healFirst, Duration rest, List<Fault> faults) {}

    private final Random random;
    private final Shape shape;
    private final List<FaultKind> kinds;
    private final List<FaultKind> deck = new ArrayList<>();
    private final List<FaultKind> sinceWhole = new ArrayList<>();

    Schedule(long seed, Shape shape, boolean cutsNetwork) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.shape = shape;
        this.kinds = Stream.of(FaultKind.values())
                .filter(kind -> cutsNetwork || kind.scope != Scope.NETWORK)
                .filter(kind -> leavesEnoughDisks(List.of(kind)))
                .toList();
    }

    Round next() {
        List<FaultKind> drawn = draw(1 + random.nextInt(MAX_FAULTS_PER_ROUND));
        sinceWhole.addAll(drawn);
        boolean healFirst = random.nextBoolean() || !leavesEnoughDisks(sinceWhole);
        if (healFirst) {
            sinceWhole.clear();
            sinceWhole.addAll(drawn);
        }
        // Holds lie on both sides of the timeouts: 1.5 s of silence fences a broker, and 10 s of lag ends any ISR.
        List<Fault> faults = drawn.stream()
                .map(kind ->
                        new Fault(kind, upTo(3000), upTo(random.nextInt(4) == 0 ? 14_000 : 5000), random.nextLong()))
                .toList();
        return new Round(healFirst, upTo(3000), faults);
    }

    /** Deals from a shuffled deck, so that every kind comes once before any comes again. */
    private List<FaultKind> draw(int count) {
        if (deck.isEmpty()) {
            deck.addAll(kinds);
            Collections.shuffle(deck, random);
        }
        List<FaultKind> drawn = new ArrayList<>();
        for (FaultKind kind : deck) {
            drawn.add(kind);
            if (drawn.size() > count || !hasEnoughProcesses(drawn) || !leavesEnoughDisks(drawn)) {
                drawn.remove(kind);
            }
        }
        deck.removeAll(drawn);
        return drawn;
    }

    private boolean hasEnoughProcesses(List<FaultKind> round) {
        long brokers = count(round, kind -> kind.scope == Scope.BROKER);
        long controllers = count(round, kind -> kind.scope == Scope.CONTROLLER);
        long whole = count(round, kind -> kind.scope == Scope.CLUSTER);
        return brokers + whole * shape.brokers() <= shape.brokers()
                && controllers + whole * shape.controllers() <= shape.controllers();
    }

    private boolean leavesEnoughDisks(List<FaultKind> faults) {
        return count(faults, FaultKind::wipesBroker) <= shape.spareBrokerDisks()
                && count(faults, FaultKind.WIPE_CONTROLLER::equals) <= shape.spareControllerDisks();
    }

    private static long count(List<FaultKind> faults, Predicate<FaultKind> which) {
        return faults.stream().filter(which).count();
    }

    private Duration upTo(int millis) {
        return Duration.ofMillis(random.nextInt(millis));
    }
}
