package io.highwater.broker.replication;

import io.highwater.metadata.Broker;
import io.highwater.metadata.Endpoint;
import io.highwater.metadata.PartitionId;

/**
 * Which stream a follower uses: one for each of a leader's event loops, so that batches never cross threads there.
 *
 * @param catchingUp replicas outside the ISR have a stream of their own, so that they never delay a commit
 */
public record Route(int leader, long leaderBrokerEpoch, Endpoint address, int shard, boolean catchingUp) {

    public static Route to(Broker leader, PartitionId partition, boolean catchingUp) {
        return new Route(
                leader.id(),
                leader.epoch(),
                leader.addresses().replication(),
                partition.shard(leader.shards()),
                catchingUp);
    }
}
