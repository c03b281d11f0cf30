package io.highwater.controller;

import io.highwater.kit.NodeAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The controller's own settings.
 *
 * @param dataDir text, because Spring would look a relative path up as a resource
 * @param raftPeers every controller's Raft address, this one's included
 * @param electionTimeout a controller stands for election after one to two of these without word from the active one
 * @param sessionTimeout the silence after which a broker is fenced
 * @param startupGrace how long brokers have to find a controller that has just started
 * @param logComparisonWait how long a partition without a leader waits for the rest of its ELR
 * @param maxTopicSettingsChars the length of the names and values of all topics' settings together
 */
@ConfigurationProperties("highwater")
record ControllerSettings(
        @DefaultValue("1") int nodeId,
        @DefaultValue("") String dataDir,
        @DefaultValue("1@127.0.0.1:9281") List<NodeAddress> raftPeers,
        @DefaultValue("500ms") Duration electionTimeout,
        @DefaultValue("1500ms") Duration sessionTimeout,
        @DefaultValue("10s") Duration startupGrace,
        @DefaultValue("10s") Duration logComparisonWait,
        @DefaultValue("10000") int maxPartitionsPerTopic,
        @DefaultValue("30000") int maxReplicasPerBroker,
        @DefaultValue("4000000") int maxTopicSettingsChars,
        @DefaultValue("1000") int snapshotEveryEntries) {

    ControllerSettings {
        raftPeers = List.copyOf(raftPeers);
        List<Integer> ids = raftPeers.stream().map(NodeAddress::id).toList();
        require(!dataDir.isBlank(), "data-dir must name the directory for this controller's data.");
        require(!dataDir.contains(";"), "data-dir must not contain ';', which the database cannot take in a path.");
        require(
                ids.contains(nodeId) && Set.copyOf(ids).size() == ids.size(),
                "raft-peers must name each controller once, this one (highwater.node-id " + nodeId
                        + ") included, but is " + raftPeers + ".");
        require(electionTimeout.toMillis() >= 100, "election-timeout must be at least 100ms.");
        require(sessionTimeout.toMillis() >= 500, "session-timeout must be at least 500ms, which is two heartbeats.");
        require(!startupGrace.isNegative(), "startup-grace must not be negative.");
        require(!logComparisonWait.isNegative(), "log-comparison-wait must not be negative.");
        require(maxPartitionsPerTopic >= 1, "max-partitions-per-topic must be at least 1.");
        require(maxReplicasPerBroker >= 1, "max-replicas-per-broker must be at least 1.");
        require(maxTopicSettingsChars >= 0, "max-topic-settings-chars must not be negative.");
        require(snapshotEveryEntries >= 1, "snapshot-every-entries must be at least 1.");
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException("highwater." + otherwise);
        }
    }
}
