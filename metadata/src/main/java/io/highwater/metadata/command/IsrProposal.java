package io.highwater.metadata.command;

import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.PartitionId;
import java.util.List;

/**
 * A leader's wish for a new ISR, and perhaps a successor from it. The controller grants it only while both epochs are
 * still the partition's, and then always raises the partition epoch. So a proposal of the ISR as it stands withdraws an
 * earlier one: no copy of that, still on its way, can be granted afterwards.
 *
 * @param isr the whole new ISR
 * @param leader the proposer, or the ISR member that is to take over under a new leader epoch
 */
public record IsrProposal(
        PartitionId partition, int leaderEpoch, int partitionEpoch, List<Member> isr, int leader, ChangeReason reason) {

    /** @param brokerEpoch for a replica that joins or takes over, the epoch under which it reported its position */
    public record Member(int brokerId, long brokerEpoch) {}
}
