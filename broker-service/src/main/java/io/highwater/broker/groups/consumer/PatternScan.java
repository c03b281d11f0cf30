package io.highwater.broker.groups.consumer;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.InternalTopics;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds the topics that a pattern matches, a little at a time. */
final class PatternScan {
    final TopicPattern pattern;

    /** It may still name topics that were deleted lately. */
    final Set<UUID> matched = new HashSet<>();

    /** How many members subscribe with it. */
    int users;

    private @Nullable Iterator<Topic> remaining;
    private boolean outdated = true;
    private boolean ready;

    // Of the topics seen, so that a scan can skip them if they are still the first of the cluster's.
    private int seenCount;
    private long seenFingerprint;

    PatternScan(TopicPattern pattern) {
        this.pattern = pattern;
    }

    /** Whether it has been through all topics at least once. */
    boolean isReady() {
        return ready;
    }

    boolean hasWork() {
        return outdated || remaining != null;
    }

    void topicsChanged() {
        outdated = true;
    }

    /** Carries on for about so many steps of matching, and returns how many are left over. */
    long advance(ClusterImage image, long steps) {
        Iterator<Topic> topics = remaining != null ? remaining : unseen(image);
        long left = steps;
        while (left > 0 && topics.hasNext()) {
            Topic topic = topics.next();
            seenCount++;
            seenFingerprint += fingerprint(topic);
            if (!matched.contains(topic.id()) && !InternalTopics.includes(topic.name())) {
                left -= pattern.cost(topic.name());
                if (pattern.matches(topic.name())) {
                    matched.add(topic.id());
                }
            }
        }
        remaining = topics.hasNext() ? topics : null;
        ready |= remaining == null;
        return left;
    }

    private Iterator<Topic> unseen(ClusterImage image) {
        outdated = false;
        Iterator<Topic> topics = image.topics().iterator();
        long fingerprint = 0;
        int skipped = 0;
        for (; skipped < seenCount && topics.hasNext(); skipped++) {
            fingerprint += fingerprint(topics.next());
        }
        if (skipped == seenCount && fingerprint == seenFingerprint) {
            return topics;
        }
        matched.removeIf(id -> image.topic(id) == null);
        seenCount = 0;
        seenFingerprint = 0;
        return image.topics().iterator();
    }

    private static long fingerprint(Topic topic) {
        return topic.id().getMostSignificantBits() * 31 + topic.id().getLeastSignificantBits();
    }
}
