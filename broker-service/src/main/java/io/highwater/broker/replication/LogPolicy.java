package io.highwater.broker.replication;

import io.highwater.metadata.settings.TopicSettings;
import io.highwater.storage.LogSettings;

/** What a topic's settings mean for the life of its logs. */
public final class LogPolicy {
    private LogPolicy() {}

    public static LogSettings of(TopicSettings topic) {
        LogSettings settings = LogSettings.KEEP_ALL
                .withSegmentBytes(topic.segmentBytes())
                .withSegmentMillis(topic.segmentMillis(), topic.segmentJitterMillis());
        if (topic.deletes()) {
            settings = settings.withRetention(topic.retentionMillis(), topic.retentionBytes());
        }
        if (topic.compacted()) {
            settings = settings.withCompaction(new LogSettings.Compaction(
                    topic.deleteRetentionMillis(),
                    topic.minCompactionLagMillis(),
                    topic.maxCompactionLagMillis(),
                    topic.minCleanableDirtyRatio()));
        }
        return settings;
    }
}
