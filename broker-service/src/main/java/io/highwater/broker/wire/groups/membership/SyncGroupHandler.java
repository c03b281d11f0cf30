package io.highwater.broker.wire.groups.membership;

import io.highwater.broker.coordinator.Coordinators;
import io.highwater.broker.groups.GroupDirectory;
import io.highwater.broker.groups.classic.ClassicProtocol;
import io.highwater.broker.groups.classic.Identity;
import io.highwater.broker.groups.classic.Sync;
import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.transport.Exchange;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Takes the assignment from a classic group's leader, and gives each member its part once that is stored. */
public record SyncGroupHandler(Coordinators<GroupDirectory> coordinators, ClassicProtocol protocol)
        implements Handler<SyncGroupRequestData> {

    private static final short FIRST_TO_NAME_PROTOCOL = 5;

    @Override
    public void handle(SyncGroupRequestData request, Exchange exchange, Client client) {
        if (exchange.version() >= FIRST_TO_NAME_PROTOCOL
                && (request.protocolType() == null || request.protocolName() == null)) {
            exchange.reply(new SyncGroupResponseData().setErrorCode(Errors.INCONSISTENT_GROUP_PROTOCOL.code()));
            return;
        }
        Map<String, byte[]> assignments = new HashMap<>();
        request.assignments().forEach(part -> assignments.put(part.memberId(), part.assignment()));
        Sync sync = new Sync(
                new Identity(request.memberId(), request.groupInstanceId()),
                request.generationId(),
                request.protocolType(),
                request.protocolName(),
                assignments);
        String groupId = request.groupId();
        exchange.replyWhen(coordinators
                .<Sync.Outcome>write(groupId, (groups, answer) -> protocol.sync(groups, groupId, sync, answer))
                .thenApply(outcome -> new SyncGroupResponseData()
                        .setProtocolType(outcome.protocolType())
                        .setProtocolName(outcome.protocol())
                        .setAssignment(outcome.assignment().array()))
                .exceptionally(failure -> new SyncGroupResponseData().setErrorCode(code(failure))));
    }

    /** Clients take a coordinator that is loading for a fatal error here. They do wait for it when they join. */
    private static short code(Throwable failure) {
        short code = Replies.code(failure);
        return code == Errors.COORDINATOR_LOAD_IN_PROGRESS.code() ? Errors.REBALANCE_IN_PROGRESS.code() : code;
    }
}
