package io.highwater.broker.wire.admin;

import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.transport.Exchange;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Answers as a Kafka without an authorizer does, which is how MirrorMaker learns that there are no ACLs to copy. */
public final class DescribeAclsHandler implements Handler<DescribeAclsRequestData> {
    @Override
    public void handle(DescribeAclsRequestData request, Exchange exchange, Client client) {
        exchange.reply(new DescribeAclsResponseData()
                .setErrorCode(Errors.SECURITY_DISABLED.code())
                .setErrorMessage("Highwater has no authorizer: every client may do everything."));
    }
}
