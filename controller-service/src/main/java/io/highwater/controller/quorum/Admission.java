package io.highwater.controller.quorum;

import io.highwater.metadata.ChangeSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.ratis.protocol.Message;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The leader's watch for controllers that are configured but are not members: wiped ones, and added ones. */
final class Admission {
    private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

    private final Group group;
    private final List<Member> founders;
    private final Set<Member> complainedOf = ConcurrentHashMap.newKeySet();
    private CompletableFuture<?> swap = CompletableFuture.completedFuture(null);
    private CompletableFuture<?> nudge = CompletableFuture.completedFuture(null);

    Admission(Group group, List<Member> founders) {
        this.group = group;
        this.founders = founders;
    }

    void consider(Introduction peer) {
        Member member = peer.member();
        if (peer.founders().isEmpty()
                || group.leadingTerm().isEmpty()
                || group.members().contains(member)) {
            return;
        }
        if (!peer.founders().equals(founders)) {
            complain(member, "it belongs to another group. Empty its data directory to let it join this one.");
            return;
        }
        if (swap.isDone()) {
            swap = group.swapIn(member).whenComplete((reply, failure) -> {
                if (failure == null && reply.isSuccess()) {
                    LOG.info(
                            "Controller {} has copied the metadata into a new data directory, and now votes",
                            member.nodeId());
                } else {
                    complain(member, (failure == null ? reply.getException() : failure) + ". This is tried again.");
                }
            });
        } else if (nudge.isDone()) {
            // Ratis learns how far a newcomer is only from its answer to new entries. If the answer to the last ones
            // was
            // lost, an idle group would wait for ever, so it is given an entry that changes nothing.
            nudge = group.append(Message.valueOf(EntryFormat.encode(new ChangeSet(0, 0, 0, List.of()))));
        }
    }

    private void complain(Member member, String reason) {
        if (complainedOf.add(member)) {
            LOG.warn("Controller {} has not been admitted: {}", member.nodeId(), reason);
        }
    }
}
