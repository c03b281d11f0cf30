package io.highwater.systemtests.chaos;

import io.highwater.systemtests.chaos.Injection.Step;
import io.highwater.testkit.LocalCluster;
import io.highwater.testkit.Node;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What each kind of fault does to processes and links. */
final class Injections {
    private static final int MAX_START_DELAY_MILLIS = 3000;

    private final LocalCluster cluster;
    private final Supervisor supervisor;
    private final Optional<Network> network;

    Injections(LocalCluster cluster, Supervisor supervisor, Optional<Network> network) {
        this.cluster = cluster;
        this.supervisor = supervisor;
        this.network = network;
    }

    Injection aim(Fault fault, Targets targets) {
        Random random = new Random(fault.seed());
        List<Node> leader = targets.leader(random);
        List<Node> broker = targets.broker(random);
        List<Node> controller = targets.controller(random);
        List<Node> pair = targets.pair(random);
        List<Node> everything = with(targets.all(), Node.ADMIN);
        return switch (fault.kind()) {
            case KILL_LEADER -> kill(List.of(targets.take(leader)), List.of(), random);
            case KILL_BROKER -> kill(List.of(targets.take(broker)), List.of(), random);
            case KILL_CONTROLLER -> kill(List.of(targets.take(controller)), List.of(), random);
            case RESTART_LEADER -> restart(targets.take(leader));
            case RESTART_CONTROLLER -> restart(targets.take(controller));
            case STOP_LEADER -> stop(targets.take(leader));
            case STOP_CONTROLLER -> stop(targets.take(controller));
            case FREEZE_LEADER -> freeze(targets.take(leader));
            case FREEZE_BROKER -> freeze(targets.take(broker));
            case FREEZE_CONTROLLER -> freeze(targets.take(controller));
            case WIPE_LEADER -> wipe(targets.take(leader), random);
            case WIPE_CONTROLLER -> wipe(targets.take(controller), random);
            case KILL_ALL_CONTROLLERS -> kill(targets.controllers(), List.of(), random);
            case KILL_EVERYTHING -> kill(everything, List.of(), random);
            case KILL_EVERYTHING_AND_WIPE_LEADER -> kill(everything, leader.subList(0, 1), random);
            case ISOLATE_LEADER -> part(leader.subList(0, 1), targets.all());
            case ISOLATE_CONTROLLER -> part(controller.subList(0, 1), targets.all());
            // The clients share the admin API's address.
            case UNPLUG_BROKER -> part(broker.subList(0, 1), everything);
            case CUT_LINK -> part(pair.subList(0, 1), pair.subList(1, 2));
            case CUT_PACKETS_ONE_WAY -> oneWay(pair, false);
            case CUT_CALLS_ONE_WAY -> oneWay(pair, true);
            case CUT_LEADER_FROM_FOLLOWERS -> part(leader.subList(0, 1), targets.brokers());
            case CUT_LEADER_FROM_CONTROLLERS -> part(leader.subList(0, 1), targets.controllers());
            case CUT_BROKERS_FROM_CONTROLLERS -> part(targets.brokers(), targets.controllers());
        };
    }

    private Injection kill(List<Node> nodes, List<Node> wiped, Random random) {
        Step cause = () -> {
            supervisor.kill(nodes);
            wiped.forEach(node -> cluster.node(node).wipe());
        };
        List<Step> starts = nodes.stream()
                .map(node -> launchAfter(nodes.size() > 1 ? random.nextInt(MAX_START_DELAY_MILLIS) : 0, node))
                .toList();
        return new Injection(
                names(nodes) + (wiped.isEmpty() ? "" : ", with the disk of " + names(wiped)), cause, starts);
    }

    private Injection wipe(Node node, Random random) {
        return kill(List.of(node), List.of(node), random);
    }

    private Injection restart(Node node) {
        Step cause = () -> {
            supervisor.kill(List.of(node));
            supervisor.launch(node);
        };
        return new Injection(node.toString(), cause, List.of());
    }

    private Injection stop(Node node) {
        return new Injection(node.toString(), () -> supervisor.stop(node), List.of(launchAfter(0, node)));
    }

    private Injection freeze(Node node) {
        return new Injection(node.toString(), cluster.node(node)::freeze, List.of(cluster.node(node)::thaw));
    }

    private Injection part(List<Node> these, List<Node> those) {
        List<Node> others = those.stream().filter(node -> !these.contains(node)).toList();
        return cut(names(these) + " from " + names(others), Cut.between(these, others));
    }

    private Injection oneWay(List<Node> pair, boolean callsOnly) {
        return cut(pair.get(0) + " to " + pair.get(1), List.of(new Cut(pair.get(0), pair.get(1), callsOnly)));
    }

    private Injection cut(String victims, List<Cut> cuts) {
        Network links = network.orElseThrow();
        return new Injection(victims, () -> links.cut(cuts), List.of(() -> links.mend(cuts)));
    }

    private Step launchAfter(int millis, Node node) {
        return () -> {
            Thread.sleep(millis);
            supervisor.launch(node);
        };
    }

    private static List<Node> with(List<Node> nodes, Node another) {
        return Stream.concat(nodes.stream(), Stream.of(another)).toList();
    }

    private static String names(List<Node> nodes) {
        return nodes.stream().map(Node::toString).collect(Collectors.joining(" "));
    }
}
