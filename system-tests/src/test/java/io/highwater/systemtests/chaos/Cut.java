package io.highwater.systemtests.chaos;

import io.highwater.testkit.Node;
import java.util.List;
import java.util.stream.Stream;

/**
 * Packets that are dropped on arrival.
 *
 * @param callsOnly spares the connections that {@code to} opened, as a one-sided firewall does
 */
record Cut(Node from, Node to, boolean callsOnly) {
    static List<Cut> between(List<Node> these, List<Node> those) {
        return these.stream()
                .flatMap(one -> those.stream()
                        .filter(other -> !other.equals(one))
                        .flatMap(other -> Stream.of(new Cut(one, other, false), new Cut(other, one, false))))
                .toList();
    }
}
