package io.highwater.metadata;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A registered broker.
 *
 * @param epoch rises with every start of the broker's process
 * @param processId random for each start, so that a repeated registration is told from a second process
 * @param directoryId random for each data directory, so that a wiped disk is noticed
 * @param shards how many event loops share its partitions
 */
public record Broker(
        int id,
        long epoch,
        UUID processId,
        UUID directoryId,
        BrokerAddresses addresses,
        @Nullable String rack,
        int shards,
        State state) {

    public enum State {
        /** Down, silent, or not yet caught up on metadata. It leads nothing and is in no ISR. */
        FENCED,
        ACTIVE,
        /** Still serving, but it may neither be elected nor join an ISR. */
        STOPPING
    }

    public boolean live() {
        return state != State.FENCED;
    }

    public boolean active() {
        return state == State.ACTIVE;
    }

    public Broker withState(State newState) {
        return new Broker(id, epoch, processId, directoryId, addresses, rack, shards, newState);
    }
}
