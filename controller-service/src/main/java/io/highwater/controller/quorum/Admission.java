package io.highwater.controller.quorum;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The leader's watch for controllers that are configured but are not members: wiped ones, and added ones. */
final class Admission {
    private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

    private final Group group;
    private final List<Member> founders;
    private final Set<Member> complainedOf = new HashSet<>();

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
        try {
            group.swapIn(member);
            LOG.info("Controller {} has copied the metadata into a new data directory, and now votes", member.nodeId());
        } catch (IOException e) {
            complain(member, e.getMessage() + ". This is tried again.");
        }
    }

    private void complain(Member member, String reason) {
        if (complainedOf.add(member)) {
            LOG.warn("Controller {} has not been admitted: {}", member.nodeId(), reason);
        }
    }
}
