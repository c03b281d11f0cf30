package io.highwater.controller.topics;

/** The cluster's defaults and limits for topics. */
public record TopicPolicy(
        int defaultPartitions,
        int defaultReplicationFactor,
        int maxPartitionsPerTopic,
        int maxReplicasPerBroker,
        int maxTopicSettingsChars) {}
