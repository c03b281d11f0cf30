package io.highwater.broker.groups.consumer;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.PartitionId;
import java.util.List;
import java.util.Set;

/**
 * A group as tools are shown it.
 *
 * @param image names the topics
 */
public record ConsumerDescription(
        String state, int groupEpoch, int assignmentEpoch, String assignor, List<Member> members, ClusterImage image) {

    /** @param assigned with what it has yet to give up */
    public record Member(
            String id, int epoch, MemberProfile profile, Set<PartitionId> assigned, Set<PartitionId> target) {}
}
