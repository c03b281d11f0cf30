package io.highwater.broker.wire.admin;

import io.highwater.broker.loop.LocalBroker;
import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.transport.Exchange;
import io.highwater.metadata.ClusterImage;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.message.ListConfigResourcesResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Lists what has settings of its own: topics and live brokers. */
public final class ListConfigResourcesHandler implements Handler<ListConfigResourcesRequestData> {
    private static final short FIRST_WITH_TYPES = 1;

    private final LocalBroker broker;

    public ListConfigResourcesHandler(LocalBroker broker) {
        this.broker = broker;
    }

    @Override
    public void handle(ListConfigResourcesRequestData request, Exchange exchange, Client client) {
        ListConfigResourcesResponseData response = new ListConfigResourcesResponseData();
        Set<ConfigResource.Type> types =
                request.resourceTypes().stream().map(ConfigResource.Type::forId).collect(Collectors.toSet());
        if (types.contains(ConfigResource.Type.UNKNOWN)) {
            response.setErrorCode(Errors.UNSUPPORTED_VERSION.code());
        } else if (exchange.version() >= FIRST_WITH_TYPES) {
            // Earlier versions list subscriptions to client metrics, of which there are none.
            ClusterImage image = broker.image();
            if (types.isEmpty() || types.contains(ConfigResource.Type.BROKER)) {
                client.listener()
                        .nodes(image, false)
                        .forEach(node -> add(
                                ConfigResource.Type.BROKER,
                                String.valueOf(node.broker().id()),
                                response));
            }
            if (types.isEmpty() || types.contains(ConfigResource.Type.TOPIC)) {
                image.topics().forEach(topic -> add(ConfigResource.Type.TOPIC, topic.name(), response));
            }
        }
        exchange.reply(response);
    }

    private static void add(ConfigResource.Type type, String name, ListConfigResourcesResponseData response) {
        response.configResources()
                .add(new ListConfigResourcesResponseData.ConfigResource()
                        .setResourceType(type.id())
                        .setResourceName(name));
    }
}
