package io.highwater.admin.records;

import io.highwater.admin.cluster.KnownCluster;
import io.highwater.admin.http.BodyMemory;
import io.highwater.metadata.Topic;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A request for a page of records.
 *
 * @param offset null for the start of the log
 */
record Read(Topic topic, int partition, @Nullable Long offset, int limit, Encodings encodings, BodyMemory memory) {
    TopicPartition topicPartition() {
        return new TopicPartition(topic.name(), partition);
    }

    String describePartition() {
        return KnownCluster.describe(topic.name(), partition);
    }
}
