package io.highwater.broker.wire.groups.membership;

import io.highwater.broker.coordinator.Coordinators;
import io.highwater.broker.groups.GroupDirectory;
import io.highwater.broker.groups.classic.ClassicProtocol;
import io.highwater.broker.groups.classic.Identity;
import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.api.KafkaTerms;
import io.highwater.broker.wire.transport.Exchange;
import io.highwater.metadata.ErrorCode;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupResponseData.MemberResponse;
import org.apache.kafka.common.protocol.Errors;

/** Takes members out of a classic group. */
public record LeaveGroupHandler(Coordinators<GroupDirectory> coordinators, ClassicProtocol protocol)
        implements Handler<LeaveGroupRequestData> {

    private static final short FIRST_WITH_MANY_MEMBERS = 3;

    @Override
    public void handle(LeaveGroupRequestData request, Exchange exchange, Client client) {
        boolean many = exchange.version() >= FIRST_WITH_MANY_MEMBERS;
        List<Identity> members = many
                ? request.members().stream()
                        .map(member -> new Identity(member.memberId(), member.groupInstanceId()))
                        .toList()
                : List.of(new Identity(request.memberId(), null));
        exchange.replyWhen(coordinators
                .<List<Optional<ErrorCode>>>write(
                        request.groupId(),
                        (groups, answer) -> answer.send(protocol.leave(groups, request.groupId(), members)))
                .thenApply(errors -> many
                        ? response(members, errors)
                        : new LeaveGroupResponseData().setErrorCode(code(errors.get(0))))
                .exceptionally(failure -> new LeaveGroupResponseData().setErrorCode(Replies.code(failure))));
    }

    private static LeaveGroupResponseData response(List<Identity> members, List<Optional<ErrorCode>> errors) {
        LeaveGroupResponseData response = new LeaveGroupResponseData();
        for (int i = 0; i < members.size(); i++) {
            response.members()
                    .add(new MemberResponse()
                            .setMemberId(members.get(i).memberId())
                            .setGroupInstanceId(members.get(i).instanceId())
                            .setErrorCode(code(errors.get(i))));
        }
        return response;
    }

    private static short code(Optional<ErrorCode> error) {
        return error.map(KafkaTerms::code).orElse(Errors.NONE.code());
    }
}
