package io.highwater.controller.quorum;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** How a controller with an empty directory finds its group. */
final class Founding {
    private Founding() {}

    /**
     * The founders of the group to join, or none if it is too early to tell. A controller that is not among them starts
     * outside the group, and has no vote until the leader has swapped it in.
     *
     * @param answers those of the other controllers that answered
     */
    static List<Member> founders(Member self, int otherControllers, List<Introduction> answers) {
        for (Introduction answer : answers) {
            if (!answer.founders().isEmpty()) {
                return answer.founders();
            }
        }
        // One that does not answer may hold the cluster's data. Only the lowest number founds, so one list results.
        if (answers.size() < otherControllers
                || answers.stream().anyMatch(answer -> answer.member().nodeId() < self.nodeId())) {
            return List.of();
        }
        return Stream.concat(Stream.of(self), answers.stream().map(Introduction::member))
                .sorted(Comparator.comparingInt(Member::nodeId))
                .toList();
    }
}
