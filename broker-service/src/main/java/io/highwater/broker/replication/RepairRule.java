package io.highwater.broker.replication;

import io.highwater.metadata.Partition;

/** The rule for damage that the scrub has found: its repair must stop no write, and cost no copy that is needed. */
final class RepairRule {
    private RepairRule() {}

    /** Whether the broker's replica may leave the ISR and the ELR now, to be copied again. */
    static boolean canSpare(Partition partition, int brokerId) {
        return partition.isr().contains(brokerId)
                ? partition.isr().size() > partition.minIsr()
                : !partition.offline() && !partition.elr().contains(brokerId);
    }
}
