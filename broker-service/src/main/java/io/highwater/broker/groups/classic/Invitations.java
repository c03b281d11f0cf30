package io.highwater.broker.groups.classic;

import io.highwater.broker.coordinator.Timer;
import io.highwater.broker.groups.Footprint;
import io.highwater.broker.groups.GroupContext;
import java.util.LinkedHashMap;
import java.util.Map;

/** Ids that were given out and have not been joined with yet. They are not stored, and no generation waits for them. */
final class Invitations {
    private static final int HEAP_BYTES = 1024;

    /** Past this the oldest goes, so that a client that never comes back cannot fill the group. */
    private static final int MAX_OPEN = 1000;

    private final GroupContext context;
    private final Footprint footprint;
    private final Map<String, Timer> open = new LinkedHashMap<>();

    Invitations(GroupContext context, Footprint footprint) {
        this.context = context;
        this.footprint = footprint;
    }

    void give(String memberId, int validMillis) {
        if (open.size() == MAX_OPEN) {
            withdraw(open.keySet().iterator().next());
        }
        footprint.change(HEAP_BYTES);
        Timer expiry = context.timer(() -> withdraw(memberId));
        expiry.set(validMillis);
        open.put(memberId, expiry);
    }

    boolean has(String memberId) {
        return open.containsKey(memberId);
    }

    void withdraw(String memberId) {
        Timer expiry = open.remove(memberId);
        if (expiry != null) {
            expiry.cancel();
            footprint.change(-HEAP_BYTES);
        }
    }
}
