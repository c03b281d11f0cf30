package io.highwater.broker.groups;

import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the operator what a member cannot be told. Names come from clients, so none may begin a line of its own. */
public final class MemberLog {
    private static final Logger LOG = LoggerFactory.getLogger(MemberLog.class);
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");
    private static final int MAX_CHARS = 300;

    private MemberLog() {}

    public static void timedOut(String groupId, String memberId, String cause) {
        LOG.info("Removing member '{}' from group '{}': {}", printable(memberId), printable(groupId), cause);
    }

    /** The reply to a classic join has no room for a message. */
    public static void joinRefused(String groupId, String clientId, String cause) {
        LOG.warn("Client '{}' cannot join group '{}'. {}", printable(clientId), printable(groupId), printable(cause));
    }

    private static String printable(String text) {
        return UNPRINTABLE
                .matcher(text.substring(0, Math.min(text.length(), MAX_CHARS)))
                .replaceAll("?");
    }
}
