package io.highwater.broker.wire;

import io.highwater.broker.loop.LocalBroker;
import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.api.KafkaTerms;
import io.highwater.broker.wire.transport.Exchange;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.ApiVersionsResponseData.FinalizedFeatureKey;
import org.apache.kafka.common.message.ApiVersionsResponseData.SupportedFeatureKey;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiVersionsRequest;

/** Tells a client what is served, and turns away one that meant to reach another broker or cluster. */
final class ApiVersionsHandler implements Handler<ApiVersionsRequestData> {
    private static final short FIRST_WITH_FEATURES_FROM_ZERO = 4;
    private static final String TRANSACTION_FEATURE = "transaction.version";
    private static final short TRANSACTION_VERSION = 2;

    private final LocalBroker broker;
    private final Supplier<List<ApiVersion>> advertised;

    ApiVersionsHandler(LocalBroker broker, Supplier<List<ApiVersion>> advertised) {
        this.broker = broker;
        this.advertised = advertised;
    }

    @Override
    public void handle(ApiVersionsRequestData request, Exchange exchange, Client client) {
        ApiVersionsResponseData response = new ApiVersionsResponseData();
        if (!new ApiVersionsRequest(request, exchange.version()).isValid()) {
            response.setErrorCode(Errors.INVALID_REQUEST.code());
        } else if (meantAnother(request)) {
            response.setErrorCode(Errors.REBOOTSTRAP_REQUIRED.code());
        } else {
            advertised.get().forEach(response.apiKeys()::add);
            addTransactionVersion(response, exchange.version());
        }
        exchange.reply(response);
    }

    /** This is what makes producers speak the newer transaction protocol. */
    private static void addTransactionVersion(ApiVersionsResponseData response, short version) {
        if (version >= FIRST_WITH_FEATURES_FROM_ZERO) {
            response.supportedFeatures()
                    .add(new SupportedFeatureKey().setName(TRANSACTION_FEATURE).setMaxVersion(TRANSACTION_VERSION));
        }
        response.setFinalizedFeaturesEpoch(0)
                .finalizedFeatures()
                .add(new FinalizedFeatureKey()
                        .setName(TRANSACTION_FEATURE)
                        .setMinVersionLevel(TRANSACTION_VERSION)
                        .setMaxVersionLevel(TRANSACTION_VERSION));
    }

    private boolean meantAnother(ApiVersionsRequestData request) {
        return request.clusterId() != null
                && (request.nodeId() != broker.id()
                        || !request.clusterId().equals(KafkaTerms.clusterId(broker.image())));
    }

    /** Answered in version 0, which every client can read, with the range in which to ask again. */
    void refuseVersion(Exchange exchange) {
        ApiVersionsResponseData response =
                new ApiVersionsResponseData().setErrorCode(Errors.UNSUPPORTED_VERSION.code());
        advertised.get().stream()
                .filter(api -> api.apiKey() == ApiKeys.API_VERSIONS.id)
                .forEach(response.apiKeys()::add);
        exchange.reply(response, (short) 0, List.of());
    }
}
