package io.highwater.admin.groups;

import static io.highwater.admin.kafka.SharedAdmin.await;
import static io.highwater.admin.kafka.SharedAdmin.until;

import io.highwater.admin.cluster.KnownCluster;
import io.highwater.admin.http.BadRequest;
import io.highwater.admin.http.Deadline;
import io.highwater.admin.kafka.SharedAdmin;
import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Refusal;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.InternalTopics;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.AlterConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ClassicGroupDescription;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DeleteConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeClassicGroupsOptions;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.ListGroupsResult;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.InvalidGroupIdException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.springframework.stereotype.Component;

/** Asks and tells the groups' coordinators, and turns the client's errors into refusals. */
@Component
final class Groups {
    private static final String UNSURE = " The change may have been made; it is safe to ask again.";

    /** @param complete false if a coordinator did not answer, so that its groups are missing */
    record Listing(List<GroupListing> byId, boolean complete) {}

    record Description(
            String id,
            GroupState state,
            GroupType type,
            String assignor,
            int coordinator,
            Collection<MemberDescription> members) {}

    private final KnownCluster cluster;
    private final SharedAdmin admin;

    Groups(KnownCluster cluster, SharedAdmin admin) {
        this.cluster = cluster;
        this.admin = admin;
    }

    Listing list(Deadline deadline) {
        Topic stored = cluster.formedImage().topic(InternalTopics.OFFSETS);
        try {
            ListGroupsResult result = admin.client().listGroups(until(deadline, new ListGroupsOptions()));
            List<GroupListing> groups = await(result.valid(), deadline).stream()
                    .sorted(Comparator.comparing(GroupListing::groupId))
                    .toList();
            // No broker reports an error for the groups of a partition that none of them leads.
            boolean allLed = stored == null || stored.partitions().stream().noneMatch(Partition::offline);
            return new Listing(
                    groups, allLed && await(result.errors(), deadline).isEmpty());
        } catch (RetriableException e) {
            return new Listing(List.of(), false);
        }
    }

    /** Empty if there is no such group. */
    Optional<Description> describe(String id, Deadline deadline) {
        return ask(id, "", () -> {
            try {
                return Optional.of(describeConsumers(id, deadline));
            } catch (GroupIdNotFoundException e) {
                return Optional.empty();
            } catch (IllegalArgumentException notConsumers) {
                return Optional.of(describeOthers(id, deadline));
            }
        });
    }

    private Description describeConsumers(String id, Deadline deadline) {
        var result = admin.client()
                .describeConsumerGroups(List.of(id), until(deadline, new DescribeConsumerGroupsOptions()));
        ConsumerGroupDescription group =
                await(Objects.requireNonNull(result.describedGroups().get(id)), deadline);
        return new Description(
                id,
                group.groupState(),
                group.type(),
                group.partitionAssignor(),
                group.coordinator().id(),
                group.members());
    }

    /** Kafka Connect's workers, for one, form a group that reads no partitions. */
    private Description describeOthers(String id, Deadline deadline) {
        var result =
                admin.client().describeClassicGroups(List.of(id), until(deadline, new DescribeClassicGroupsOptions()));
        ClassicGroupDescription group =
                await(Objects.requireNonNull(result.describedGroups().get(id)), deadline);
        return new Description(
                id,
                GroupState.parse(group.state().toString()),
                GroupType.CLASSIC,
                group.protocolData(),
                group.coordinator().id(),
                group.members());
    }

    void commit(String id, Map<TopicPartition, Long> offsets, Deadline deadline) {
        Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
        offsets.forEach((partition, offset) -> commits.put(partition, new OffsetAndMetadata(offset)));
        var options = until(deadline, new AlterConsumerGroupOffsetsOptions());
        var result = admin.client().alterConsumerGroupOffsets(id, commits, options);
        ask(id, UNSURE, () -> await(result.all(), deadline));
    }

    void delete(String id, Deadline deadline) {
        var result =
                admin.client().deleteConsumerGroups(List.of(id), until(deadline, new DeleteConsumerGroupsOptions()));
        ask(id, UNSURE, () -> await(result.all(), deadline));
    }

    private static <T> T ask(String id, String afterSilence, Supplier<T> call) {
        try {
            return call.get();
        } catch (GroupIdNotFoundException e) {
            throw notFound(id);
        } catch (GroupNotEmptyException | UnknownMemberIdException e) {
            throw hasMembers(id);
        } catch (InvalidGroupIdException e) {
            throw new Refusal(
                    ErrorCode.INVALID_GROUP_ID,
                    "The brokers do not take " + BadRequest.quote(id) + " as a group's id. Choose another.");
        } catch (RetriableException e) {
            throw unavailable(id, afterSilence);
        }
    }

    static Refusal unavailable(String id, String consequence) {
        return new Refusal(
                ErrorCode.COORDINATOR_NOT_AVAILABLE,
                "The coordinator of group " + BadRequest.quote(id) + " did not answer in time. Check GET"
                        + " /api/v1/cluster." + consequence);
    }

    static Refusal notFound(String id) {
        return new Refusal(
                ErrorCode.GROUP_ID_NOT_FOUND,
                "There is no group " + BadRequest.quote(id) + ". GET /api/v1/groups lists them.");
    }

    static Refusal hasMembers(String id) {
        return new Refusal(
                ErrorCode.NON_EMPTY_GROUP,
                "Group " + BadRequest.quote(id) + " has members, so nothing was changed. Stop its consumers first. One"
                        + " that crashed, or has a group.instance.id, stays a member until its session times out.");
    }
}
