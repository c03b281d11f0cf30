package io.highwater.kit.controller;

import io.highwater.metadata.ChangeSet;
import java.util.List;
import java.util.UUID;

/**
 * The active controller's answer to a poll for changes.
 *
 * @param sets the committed sets after the version asked for, or one whole image; empty if the wait ran out
 */
public record Updates(int controllerId, UUID historyId, List<ChangeSet> sets) {
    public Updates {
        sets = List.copyOf(sets);
    }
}
