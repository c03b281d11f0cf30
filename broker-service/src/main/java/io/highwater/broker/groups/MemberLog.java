package io.highwater.broker.groups;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the operator what a member cannot be told. Names come from clients, so they are cut short. */
public final class MemberLog {
    private static final Logger LOG = LoggerFactory.getLogger(MemberLog.class);

    private static final int MAX_CHARS = 300;

    private MemberLog() {}

    public static void timedOut(String groupId, String memberId, String cause) {
        LOG.info("Removing member '{}' from group '{}': {}", shortened(memberId), shortened(groupId), cause);
    }

    /** The reply to a classic join has no room for a message. */
    public static void joinRefused(String groupId, String clientId, String cause) {
        LOG.warn("Client '{}' cannot join group '{}'. {}", shortened(clientId), shortened(groupId), shortened(cause));
    }

    private static String shortened(String text) {
        return text.substring(0, Math.min(text.length(), MAX_CHARS));
    }
}
