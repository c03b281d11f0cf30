package io.highwater.broker.wire.transactions;

import io.highwater.broker.coordinator.Coordinators;
import io.highwater.broker.transactions.ProducerIdentity;
import io.highwater.broker.transactions.TransactionCoordinator;
import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.transport.Exchange;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;

/** Commits or aborts a transaction. */
public record EndTxnHandler(Coordinators<TransactionCoordinator> coordinators) implements Handler<EndTxnRequestData> {
    private static final short FIRST_WITH_FENCED = 2;
    private static final short FIRST_THAT_RAISES_EPOCH = 5;

    @Override
    public void handle(EndTxnRequestData request, Exchange exchange, Client client) {
        String id = request.transactionalId();
        ProducerIdentity caller = new ProducerIdentity(request.producerId(), request.producerEpoch());
        short version = exchange.version();
        CompletableFuture<ProducerIdentity> ended = TransactionTerms.write(
                coordinators,
                id,
                (state, answer) ->
                        state.end(id, caller, request.committed(), version >= FIRST_THAT_RAISES_EPOCH, answer));
        exchange.replyWhen(ended.thenApply(next ->
                        new EndTxnResponseData().setProducerId(next.id()).setProducerEpoch(next.epoch()))
                .exceptionally(failure -> new EndTxnResponseData()
                        .setErrorCode(TransactionTerms.code(failure, version >= FIRST_WITH_FENCED))));
    }
}
