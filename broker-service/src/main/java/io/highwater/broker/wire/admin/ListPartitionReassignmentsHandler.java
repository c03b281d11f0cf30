package io.highwater.broker.wire.admin;

import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.transport.Exchange;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;

/** Replicas stay where they were placed, so none is ever on the move. Kafka's topics tool asks before it describes. */
public final class ListPartitionReassignmentsHandler implements Handler<ListPartitionReassignmentsRequestData> {
    @Override
    public void handle(ListPartitionReassignmentsRequestData request, Exchange exchange, Client client) {
        exchange.reply(new ListPartitionReassignmentsResponseData().setErrorMessage(null));
    }
}
