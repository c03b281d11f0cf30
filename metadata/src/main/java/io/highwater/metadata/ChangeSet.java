package io.highwater.metadata;

import java.util.List;

/**
 * Changes that take effect together.
 *
 * @param baseVersion the version of the image that they were decided on; 0 if they describe a whole image
 * @param version the version of the image that results
 */
public record ChangeSet(long baseVersion, long version, long timeMillis, List<Change> changes) {
    public ChangeSet {
        changes = List.copyOf(changes);
    }
}
