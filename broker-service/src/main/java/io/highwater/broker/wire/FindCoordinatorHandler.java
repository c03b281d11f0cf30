package io.highwater.broker.wire;

import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.transport.Exchange;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.FindCoordinatorResponseData.Coordinator;
import org.apache.kafka.common.protocol.Errors;

/** There are no coordinators. The API is served because librdkafka sends lz4 only to a broker that offers it. */
final class FindCoordinatorHandler implements Handler<FindCoordinatorRequestData> {
    private static final short FIRST_WITH_MANY_KEYS = 4;
    private static final short ERROR = Errors.COORDINATOR_NOT_AVAILABLE.code();
    private static final String MESSAGE =
            "Highwater has no consumer groups or transactions. Assign partitions, and leave group.id unset.";

    @Override
    public void handle(FindCoordinatorRequestData request, Exchange exchange, Client client) {
        FindCoordinatorResponseData response = new FindCoordinatorResponseData();
        if (exchange.version() < FIRST_WITH_MANY_KEYS) {
            response.setErrorCode(ERROR).setErrorMessage(MESSAGE).setNodeId(-1).setPort(-1);
        }
        for (String key : request.coordinatorKeys()) {
            response.coordinators()
                    .add(new Coordinator()
                            .setKey(key)
                            .setErrorCode(ERROR)
                            .setErrorMessage(MESSAGE)
                            .setNodeId(-1)
                            .setPort(-1));
        }
        exchange.reply(response);
    }
}
