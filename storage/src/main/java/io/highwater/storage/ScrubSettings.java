package io.highwater.storage;

import java.time.Duration;

/**
 * How the files are checked in the background.
 *
 * @param bytesPerSecond the most that is read; 0 turns the scrub off
 * @param intervalMillis from the beginning of one pass over all logs to that of the next
 */
public record ScrubSettings(long bytesPerSecond, long intervalMillis) {
    public static final ScrubSettings DEFAULT =
            new ScrubSettings(8 << 20, Duration.ofDays(7).toMillis());
}
