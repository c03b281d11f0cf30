package io.highwater.systemtests.chaos;

import io.highwater.testkit.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** Picks the victims of one round. No two faults get the same process. */
final class Targets {
    private final List<Node> brokers;
    private final List<Node> controllers;
    private final List<Node> all;
    private final List<Node> leaders;
    private final List<Node> activeController;
    private final Set<Node> taken = new HashSet<>();

    Targets(Shape shape, List<Node> leaders, Optional<Node> activeController) {
        this.brokers = shape.brokerNodes();
        this.controllers = shape.controllerNodes();
        this.all = shape.nodes();
        this.leaders = leaders;
        this.activeController = activeController.stream().toList();
    }

    List<Node> brokers() {
        return brokers;
    }

    List<Node> controllers() {
        return controllers;
    }

    List<Node> all() {
        return all;
    }

    /** Candidates come best first. These are the brokers, those that lead a partition before the others. */
    List<Node> leader(Random random) {
        return preferring(leaders, brokers, random);
    }

    List<Node> broker(Random random) {
        return preferring(List.of(), brokers, random);
    }

    /** The active controller comes first at least two times in three. */
    List<Node> controller(Random random) {
        return preferring(random.nextInt(3) == 0 ? List.of() : activeController, controllers, random);
    }

    /** Two different nodes: as often two brokers or a broker and a controller as any two. */
    List<Node> pair(Random random) {
        return switch (random.nextInt(3)) {
            case 0 -> preferring(List.of(), brokers, random).subList(0, 2);
            case 1 ->
                preferring(
                        List.of(),
                        List.of(leader(random).get(0), controller(random).get(0)),
                        random);
            default -> preferring(List.of(), all(), random).subList(0, 2);
        };
    }

    Node take(List<Node> candidates) {
        Node victim = candidates.stream()
                .filter(node -> !taken.contains(node))
                .findFirst()
                .orElseThrow();
        taken.add(victim);
        return victim;
    }

    private static List<Node> preferring(List<Node> preferred, List<Node> nodes, Random random) {
        List<Node> shuffled = new ArrayList<>(nodes);
        Collections.shuffle(shuffled, random);
        shuffled.sort(Comparator.comparing(node -> !preferred.contains(node)));
        return shuffled;
    }
}
