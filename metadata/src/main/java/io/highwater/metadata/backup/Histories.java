package io.highwater.metadata.backup;

import java.util.UUID;

/**
 * A restore starts a new metadata history that descends from the old one. Its id keeps the first half, and has the
 * version of the restore as its second. That half of a random id is negative, so descendants always have a higher one.
 */
public final class Histories {
    private Histories() {}

    public static UUID restored(UUID history, long version) {
        return new UUID(history.getMostSignificantBits(), version);
    }

    public static boolean related(UUID one, UUID other) {
        return one.getMostSignificantBits() == other.getMostSignificantBits();
    }

    public static boolean descends(UUID later, UUID earlier) {
        return related(later, earlier) && later.getLeastSignificantBits() > earlier.getLeastSignificantBits();
    }
}
