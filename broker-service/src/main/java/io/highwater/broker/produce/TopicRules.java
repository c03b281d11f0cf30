package io.highwater.broker.produce;

import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Topic;
import io.highwater.metadata.settings.TopicSettings;
import io.highwater.storage.BatchRules;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** What each topic demands of a batch, worked out once per image. Belongs to one event loop. */
public final class TopicRules {
    private final long maxUnpackedBytes;
    private final Map<UUID, BatchRules> rules = new HashMap<>();
    private long imageVersion = -1;

    public TopicRules(long maxUnpackedBytes) {
        this.maxUnpackedBytes = maxUnpackedBytes;
    }

    BatchRules of(ClusterImage image, Topic topic) {
        if (image.version() != imageVersion) {
            imageVersion = image.version();
            rules.clear();
        }
        return rules.computeIfAbsent(topic.id(), id -> from(TopicSettings.of(topic)));
    }

    private BatchRules from(TopicSettings settings) {
        return new BatchRules(
                settings.maxMessageBytes(),
                maxUnpackedBytes,
                settings.logAppendTime(),
                settings.timestampBeforeMaxMillis(),
                settings.timestampAfterMaxMillis(),
                settings.compacted());
    }
}
