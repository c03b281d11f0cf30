package io.highwater.broker.wire.groups.membership;

import io.highwater.broker.coordinator.Coordinators;
import io.highwater.broker.groups.GroupDirectory;
import io.highwater.broker.groups.classic.ClassicProtocol;
import io.highwater.broker.groups.classic.Identity;
import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.transport.Exchange;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Keeps a member of a classic group alive, and tells it of a rebalance. */
public record HeartbeatHandler(Coordinators<GroupDirectory> coordinators, ClassicProtocol protocol)
        implements Handler<HeartbeatRequestData> {

    @Override
    public void handle(HeartbeatRequestData request, Exchange exchange, Client client) {
        Identity member = new Identity(request.memberId(), request.groupInstanceId());
        exchange.replyWhen(coordinators
                .<HeartbeatResponseData>read(request.groupId(), (groups, answer) -> {
                    protocol.heartbeat(groups, request.groupId(), member, request.generationId());
                    answer.send(new HeartbeatResponseData());
                })
                .exceptionally(failure -> new HeartbeatResponseData().setErrorCode(code(failure))));
    }

    /** Clients take a coordinator that is loading for a fatal error here. Sessions start afresh once it has loaded. */
    private static short code(Throwable failure) {
        short code = Replies.code(failure);
        return code == Errors.COORDINATOR_LOAD_IN_PROGRESS.code() ? Errors.NONE.code() : code;
    }
}
