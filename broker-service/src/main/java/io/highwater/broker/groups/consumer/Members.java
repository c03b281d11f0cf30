package io.highwater.broker.groups.consumer;

import io.highwater.broker.groups.Footprint;
import io.highwater.broker.groups.GroupContext;
import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Refusal;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A group's members, in memory and in the log. Each has two records, and a change writes only those of the member that
 * changed. A change that takes more memory is refused before it is made.
 */
final class Members {
    private static final String PROFILE_KEY = "m";
    private static final String HOLDING_KEY = "h";
    private static final int MEMBER_HEAP_BYTES = 2048;

    private final GroupContext context;
    private final Footprint footprint;
    private final Subscriptions subscriptions;
    private final Consumer<ConsumerMember> overdue;
    private final Map<String, ConsumerMember> members = new LinkedHashMap<>();
    private final Map<String, ConsumerMember> instances = new HashMap<>();

    /** The partitions of all holdings. None is in two. */
    private final Set<PartitionId> taken = new HashSet<>();

    Members(GroupContext context, Footprint footprint, Subscriptions subscriptions, Consumer<ConsumerMember> overdue) {
        this.context = context;
        this.footprint = footprint;
        this.subscriptions = subscriptions;
        this.overdue = overdue;
    }

    void load(Map<String, byte[]> stored) {
        new TreeMap<>(stored).forEach((key, value) -> {
            if (key.startsWith(PROFILE_KEY)) {
                ConsumerMember member = enter(key.substring(PROFILE_KEY.length()), MemberProfile.decode(value));
                take(member, Holding.decode(Objects.requireNonNull(stored.get(HOLDING_KEY + member.id))));
            }
        });
    }

    Collection<ConsumerMember> all() {
        return Collections.unmodifiableCollection(members.values());
    }

    int size() {
        return members.size();
    }

    boolean isTaken(PartitionId partition) {
        return taken.contains(partition);
    }

    int partitionsTaken() {
        return taken.size();
    }

    @Nullable
    ConsumerMember byId(String memberId) {
        return members.get(memberId);
    }

    @Nullable
    ConsumerMember byInstance(@Nullable String instanceId) {
        return instanceId == null ? null : instances.get(instanceId);
    }

    /** @throws Refusal if there is no such member, or another has taken its place */
    ConsumerMember require(String memberId, @Nullable String instanceId) {
        ConsumerMember member = instanceId == null ? byId(memberId) : byInstance(instanceId);
        if (member == null) {
            throw new Refusal(ErrorCode.UNKNOWN_MEMBER_ID, "The group has no such member. It may have timed out.");
        }
        if (!member.id.equals(memberId)) {
            throw new Refusal(
                    ErrorCode.FENCED_INSTANCE_ID, "Member " + member.id + " has the same group.instance.id now.");
        }
        return member;
    }

    ConsumerMember add(String id, MemberProfile profile) {
        ConsumerMember member = enter(id, profile);
        context.put(PROFILE_KEY + id, profile.encode());
        context.put(HOLDING_KEY + id, member.holding.encode());
        return member;
    }

    void update(ConsumerMember member, MemberProfile profile) {
        charge(profile.heapBytes() - member.profile.heapBytes(), profile.subscription());
        unindex(member);
        member.profile = profile;
        index(member);
        context.put(PROFILE_KEY + member.id, profile.encode());
    }

    void hold(ConsumerMember member, Holding holding) {
        if (!holding.equals(member.holding)) {
            take(member, holding);
            context.put(HOLDING_KEY + member.id, holding.encode());
        }
    }

    void remove(ConsumerMember member) {
        take(member, Holding.NONE);
        member.session.cancel();
        members.remove(member.id);
        unindex(member);
        context.remove(PROFILE_KEY + member.id);
        context.remove(HOLDING_KEY + member.id);
        footprint.change(-MEMBER_HEAP_BYTES - member.profile.heapBytes());
    }

    private ConsumerMember enter(String id, MemberProfile profile) {
        charge(MEMBER_HEAP_BYTES + profile.heapBytes(), profile.subscription());
        ConsumerMember member = new ConsumerMember(id, profile, context, overdue);
        members.put(id, member);
        index(member);
        return member;
    }

    private void charge(long bytes, Subscription subscription) {
        footprint.change(Math.max(0, bytes));
        try {
            subscriptions.add(subscription);
        } catch (Refusal refusal) {
            footprint.change(-Math.max(0, bytes));
            throw refusal;
        }
        footprint.change(Math.min(0, bytes));
    }

    private void take(ConsumerMember member, Holding holding) {
        member.holding.partitions().forEach(taken::remove);
        holding.partitions().forEach(partition -> {
            if (!taken.add(partition)) {
                throw new IllegalStateException(partition + " would have two owners in group " + context.groupId());
            }
        });
        member.holding = holding;
        if (holding.revoking().isEmpty()) {
            member.revocation.cancel();
        }
    }

    private void index(ConsumerMember member) {
        if (member.profile.instanceId() != null) {
            instances.put(member.profile.instanceId(), member);
        }
    }

    private void unindex(ConsumerMember member) {
        instances.remove(member.profile.instanceId(), member);
        subscriptions.remove(member.profile.subscription());
    }
}
