package io.highwater.broker.wire;

import io.highwater.broker.fetch.Fetcher;
import io.highwater.broker.fetch.OffsetLookups;
import io.highwater.broker.produce.ProducePipeline;
import io.highwater.broker.wire.transport.Dispatcher;
import io.highwater.broker.wire.transport.Exchange;

/** What the broker keeps for one connection. */
record Client(ApiTable apis, Listener listener, ProducePipeline produce, Fetcher fetcher, OffsetLookups offsets)
        implements Dispatcher {

    @Override
    public void dispatch(Exchange exchange) {
        apis.dispatch(exchange, this);
    }

    @Override
    public void closed() {
        fetcher.close();
    }
}
