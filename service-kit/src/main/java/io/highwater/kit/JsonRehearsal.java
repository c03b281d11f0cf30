package io.highwater.kit;

import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeReason;
import io.highwater.metadata.Partition;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.IsrProposal;
import io.highwater.metadata.command.Reply;
import io.highwater.metadata.refusal.ErrorCode;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes and reads the messages of a leader change once at start-up. A mapper builds its code for a type when it first
 * meets it, which takes longer than the change itself, and would happen while producers wait.
 */
final class JsonRehearsal {
    private JsonRehearsal() {}

    static void run() {
        PartitionId id = new PartitionId(new UUID(0, 0), 0);
        ChangeReason reason = ChangeReason.BROKER_STOPPING;
        IsrProposal proposal = new IsrProposal(id, 0, 0, List.of(new IsrProposal.Member(1, 1)), 1, reason);
        Partition partition = new Partition(0, List.of(1), List.of(1), List.of(), 1, 0, 0, 1)
                .withLastChange(new Partition.LastChange(0, reason));
        Reply.IsrsDecided.Refused refused = new Reply.IsrsDecided.Refused(id, ErrorCode.INELIGIBLE_REPLICA);

        roundTrip(new Command.ProposeIsrs(1, 1, List.of(proposal)), Command.class);
        roundTrip(new Reply.IsrsDecided(1, List.of(refused)), Reply.class);
        roundTrip(new Change.PartitionChanged(id.topicId(), partition, reason), Change.class);
    }

    /** A record's equals is also built on first use, and brokers compare each changed partition with its last state. */
    private static <T> void roundTrip(T message, Class<T> type) {
        JsonMapper mapper = InternalJson.MAPPER;
        if (!message.equals(mapper.readValue(mapper.writeValueAsBytes(message), type))) {
            throw new IllegalStateException("This message changes on its way through JSON: " + message);
        }
    }
}
