package io.highwater.metadata.status;

import java.util.List;

/**
 * @param imageVersion the version that all of the broker's replicas have acted on and its clients are told
 * @param serving false while it starts or ends, when it reports no replica whatever their state
 */
public record BrokerStatus(int brokerId, long imageVersion, boolean serving, List<ReplicaStatus> replicas) {}
