package io.highwater.metadata.settings;

import org.jspecify.annotations.Nullable;

/**
 * One change to one topic setting.
 *
 * @param value null only for {@link Operation#RESET}
 */
public record SettingEdit(
        String key, Operation operation, @Nullable String value) {

    public enum Operation {
        SET,
        /** Back to the default that the cluster has now. */
        RESET,
        /** Adds items to a list, unless it has them. */
        APPEND,
        SUBTRACT
    }
}
