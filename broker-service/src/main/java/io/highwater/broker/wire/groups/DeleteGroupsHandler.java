package io.highwater.broker.wire.groups;

import io.highwater.broker.coordinator.Coordinators;
import io.highwater.broker.groups.GroupDirectory;
import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.api.KafkaTerms;
import io.highwater.broker.wire.transport.Exchange;
import io.highwater.metadata.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;
import org.apache.kafka.common.message.DeleteGroupsResponseData.DeletableGroupResult;

/** Deletes groups that have no members, with their offsets. */
public record DeleteGroupsHandler(Coordinators<GroupDirectory> coordinators)
        implements Handler<DeleteGroupsRequestData> {

    @Override
    public void handle(DeleteGroupsRequestData request, Exchange exchange, Client client) {
        DeleteGroupsResponseData response = new DeleteGroupsResponseData();
        List<CompletableFuture<?>> deletions = new ArrayList<>();
        for (String groupId : new LinkedHashSet<>(request.groupsNames())) {
            DeletableGroupResult result = new DeletableGroupResult().setGroupId(groupId);
            response.results().add(result);
            CompletableFuture<DeletableGroupResult> deletion = coordinators.write(groupId, (groups, answer) -> {
                groups.delete(groupId);
                answer.send(result);
            });
            deletions.add(deletion.exceptionally(failure -> {
                Refusal refusal = KafkaTerms.refusal(failure);
                return result.setErrorCode(KafkaTerms.code(refusal.code()))
                        .setErrorMessage(KafkaTerms.message(refusal));
            }));
        }
        exchange.replyAfter(deletions, response);
    }
}
