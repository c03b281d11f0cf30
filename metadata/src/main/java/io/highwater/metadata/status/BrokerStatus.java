package io.highwater.metadata.status;

import java.util.List;

/** @param imageVersion the version that all of the broker's replicas have acted on and its clients are told */
public record BrokerStatus(int brokerId, long imageVersion, List<ReplicaStatus> replicas) {}
