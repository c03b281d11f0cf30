package io.highwater.metadata.planning;

import java.util.List;

/**
 * What is asked for one partition, in broker ids: of its replicas, or of its preferred leader.
 *
 * @param count how many brokers it is to have
 * @param given those of them that are not open to choice
 * @param candidates what the others are chosen from; there must be enough
 * @param present the brokers that it has now, each of which can be kept without a move
 */
record Wish(int count, List<Integer> given, List<Integer> candidates, List<Integer> present) {
    static Wish toKeep(List<Integer> present) {
        return new Wish(present.size(), present, List.of(), present);
    }
}
