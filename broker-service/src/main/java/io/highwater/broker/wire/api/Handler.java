package io.highwater.broker.wire.api;

import io.highwater.broker.wire.transport.Exchange;
import org.apache.kafka.common.protocol.ApiMessage;

/** Serves one API. It is called on the connection's loop, must not block, and must see that the exchange ends. */
public interface Handler<Q extends ApiMessage> {
    void handle(Q request, Exchange exchange, Client client);
}
