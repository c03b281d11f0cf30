package io.highwater.broker.wire;

import io.highwater.broker.loop.LocalBroker;
import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.transport.Exchange;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Gives an idempotent producer its id. It always gets a new one, also when it asks to raise its epoch. */
final class InitProducerIdHandler implements Handler<InitProducerIdRequestData> {
    private final LocalBroker broker;

    InitProducerIdHandler(LocalBroker broker) {
        this.broker = broker;
    }

    @Override
    public void handle(InitProducerIdRequestData request, Exchange exchange, Client client) {
        boolean halfAnIdentity = (request.producerId() == -1) != (request.producerEpoch() == -1);
        if (halfAnIdentity || "".equals(request.transactionalId())) {
            exchange.reply(refusal(Errors.INVALID_REQUEST));
        } else if (request.transactionalId() != null) {
            exchange.reply(refusal(Errors.NOT_COORDINATOR));
        } else {
            exchange.replyWhen(broker.newProducerId()
                    .thenApply(id -> new InitProducerIdResponseData().setProducerId(id))
                    // Producers answer this one by waiting and asking again.
                    .exceptionally(failure -> refusal(Errors.COORDINATOR_LOAD_IN_PROGRESS)));
        }
    }

    private static InitProducerIdResponseData refusal(Errors error) {
        return new InitProducerIdResponseData().setErrorCode(error.code()).setProducerEpoch((short) -1);
    }
}
