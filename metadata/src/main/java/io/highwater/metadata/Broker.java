package io.highwater.metadata;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A registered broker.
 *
 * @param epoch rises with every start of the broker's process
 * @param processId random for each start, so that a repeated registration is told from a second process. From a
 *     restore until the first start, it is the metadata history that the broker's inventory named
 * @param directoryId random for each data directory, so that a wiped disk is noticed
 * @param shards how many event loops share its partitions
 * @param draining it is given no new replicas. This outlasts its restarts
 */
public record Broker(
        int id,
        long epoch,
        UUID processId,
        UUID directoryId,
        BrokerAddresses addresses,
        @Nullable String rack,
        int shards,
        State state,
        boolean draining) {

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
        return new Broker(id, epoch, processId, directoryId, addresses, rack, shards, newState, draining);
    }

    public Broker withDraining(boolean nowDraining) {
        return new Broker(id, epoch, processId, directoryId, addresses, rack, shards, state, nowDraining);
    }

    /** Why a draining broker is not given a replica. It completes a sentence that names the partition. */
    public String drainedRefusal() {
        return "cannot be put on broker " + id + ", which is being drained. Name another, or undo the drain.";
    }

    public boolean sharesRackWith(Broker other) {
        return rack != null && rack.equals(other.rack);
    }
}
