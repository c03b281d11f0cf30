package io.highwater.broker.wire.admin;

import io.highwater.broker.loop.LocalBroker;
import io.highwater.broker.route.TopicRef;
import io.highwater.broker.wire.api.Client;
import io.highwater.broker.wire.api.Forwarding;
import io.highwater.broker.wire.api.Handler;
import io.highwater.broker.wire.api.KafkaTerms;
import io.highwater.broker.wire.transport.Exchange;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Refusal;
import io.highwater.metadata.Topic;
import io.highwater.metadata.command.Command;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.jspecify.annotations.Nullable;

/** Forwards topic deletions, by name or by id, to the controller. */
public final class DeleteTopicsHandler implements Handler<DeleteTopicsRequestData> {
    private final LocalBroker broker;

    public DeleteTopicsHandler(LocalBroker broker) {
        this.broker = broker;
    }

    @Override
    public void handle(DeleteTopicsRequestData request, Exchange exchange, Client client) {
        Map<Target, Long> mentions = Stream.concat(
                        request.topicNames().stream().map(name -> new Target(name, Uuid.ZERO_UUID)),
                        request.topics().stream().map(topic -> new Target(topic.name(), topic.topicId())))
                .collect(Collectors.groupingBy(target -> target, LinkedHashMap::new, Collectors.counting()));
        ClusterImage image = broker.image();
        Forwarding forwarding = new Forwarding(broker, exchange.loop(), request.timeoutMs());
        DeleteTopicsResponseData response = new DeleteTopicsResponseData();
        List<CompletableFuture<?>> deletions = new ArrayList<>();
        mentions.forEach((target, count) -> {
            DeletableTopicResult result =
                    new DeletableTopicResult().setName(target.name()).setTopicId(target.id());
            try {
                Topic topic = find(target, count, image);
                result.setName(topic.name()).setTopicId(KafkaTerms.id(topic.id()));
                deletions.add(forwarding
                        .send(new Command.DeleteTopic(topic.id()))
                        .thenApply(done -> result)
                        .exceptionally(failure -> refuse(KafkaTerms.refusal(failure), result)));
            } catch (Refusal refusal) {
                refuse(refusal, result);
            }
            response.responses().add(result);
        });
        exchange.replyAfter(deletions, response);
    }

    private static Topic find(Target target, long mentions, ClusterImage image) {
        String name = target.name();
        if (mentions > 1 || (name == null) == target.id().equals(Uuid.ZERO_UUID)) {
            throw new Refusal(ErrorCode.INVALID_REQUEST, "Give each topic once, either by name or by id.");
        }
        TopicRef ref = name == null ? new TopicRef.ById(KafkaTerms.id(target.id())) : new TopicRef.ByName(name);
        Topic topic = ref.in(image);
        if (topic == null) {
            throw new Refusal(ref.missingFrom(image), "This topic does not exist.");
        }
        return topic;
    }

    private static DeletableTopicResult refuse(Refusal refusal, DeletableTopicResult result) {
        return result.setErrorCode(KafkaTerms.code(refusal.code())).setErrorMessage(KafkaTerms.message(refusal));
    }

    private record Target(@Nullable String name, Uuid id) {}
}
