package io.highwater.broker.groups;

import java.util.Locale;

/** The membership protocols. Their names are part of the stored format. */
public enum GroupType {
    CLASSIC,
    CONSUMER;

    /** As clients spell it in group.protocol and in ListGroups. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
