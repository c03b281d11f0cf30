package io.highwater.benchmarks.ceiling;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/** What a producer with acknowledgements, and an admin client that creates and deletes its topic, need to hear. */
final class Answers {
    private static final List<ApiKeys> SERVED = List.of(
            ApiKeys.API_VERSIONS,
            ApiKeys.METADATA,
            ApiKeys.CREATE_TOPICS,
            ApiKeys.DELETE_TOPICS,
            ApiKeys.INIT_PRODUCER_ID,
            ApiKeys.PRODUCE);

    private final List<Node> brokers;
    private final Map<String, Topic> topics = new ConcurrentHashMap<>();
    private final AtomicLong producerIds = new AtomicLong();

    private record Topic(Uuid id, int partitions) {}

    Answers(List<Node> brokers) {
        this.brokers = List.copyOf(brokers);
    }

    ByteBuffer to(ByteBuffer request) {
        RequestHeader header = RequestHeader.parse(request);
        ByteBufferAccessor body = new ByteBufferAccessor(request);
        short version = header.apiVersion();
        Message answer = switch (header.apiKey()) {
            case PRODUCE -> acknowledge(new ProduceRequestData(body, version));
            case API_VERSIONS -> versions();
            case METADATA -> describe(new MetadataRequestData(body, version));
            case CREATE_TOPICS -> create(new CreateTopicsRequestData(body, version));
            case DELETE_TOPICS -> delete(new DeleteTopicsRequestData(body, version));
            case INIT_PRODUCER_ID -> new InitProducerIdResponseData().setProducerId(producerIds.getAndIncrement());
            default -> throw new IllegalArgumentException(header.apiKey() + " was not offered");
        };
        ResponseHeader reply = header.toResponseHeader();
        return RequestUtils.serialize(reply.data(), reply.headerVersion(), answer, version);
    }

    /** The request's records are views of the connection's buffer, and nothing looks at them. */
    private static Message acknowledge(ProduceRequestData request) {
        var answer = new ProduceResponseData();
        for (var topic : request.topicData()) {
            var acknowledged = new ProduceResponseData.TopicProduceResponse()
                    .setName(topic.name())
                    .setTopicId(topic.topicId());
            for (var partition : topic.partitionData()) {
                acknowledged
                        .partitionResponses()
                        .add(new ProduceResponseData.PartitionProduceResponse().setIndex(partition.index()));
            }
            answer.responses().add(acknowledged);
        }
        return answer;
    }

    private static Message versions() {
        var answer = new ApiVersionsResponseData();
        for (ApiKeys api : SERVED) {
            answer.apiKeys()
                    .add(new ApiVersionsResponseData.ApiVersion()
                            .setApiKey(api.id)
                            .setMinVersion(api.oldestVersion())
                            .setMaxVersion(api.latestVersion(false)));
        }
        return answer;
    }

    private Message describe(MetadataRequestData request) {
        var answer = new MetadataResponseData()
                .setClusterId("ceiling")
                .setControllerId(brokers.get(0).id());
        for (Node broker : brokers) {
            answer.brokers()
                    .add(new MetadataResponseData.MetadataResponseBroker()
                            .setNodeId(broker.id())
                            .setHost(broker.host())
                            .setPort(broker.port()));
        }
        if (request.topics() != null) {
            request.topics().forEach(topic -> answer.topics().add(describe(topic.name())));
        }
        return answer;
    }

    private MetadataResponseData.MetadataResponseTopic describe(String name) {
        var described = new MetadataResponseData.MetadataResponseTopic().setName(name);
        Topic topic = topics.get(name);
        if (topic == null) {
            return described.setErrorCode(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
        }
        List<Integer> replicas = brokers.stream().map(Node::id).toList();
        for (int partition = 0; partition < topic.partitions(); partition++) {
            described
                    .partitions()
                    .add(new MetadataResponseData.MetadataResponsePartition()
                            .setPartitionIndex(partition)
                            .setLeaderId(replicas.get(partition % replicas.size()))
                            .setLeaderEpoch(0)
                            .setReplicaNodes(replicas)
                            .setIsrNodes(replicas));
        }
        return described.setTopicId(topic.id());
    }

    private Message create(CreateTopicsRequestData request) {
        var answer = new CreateTopicsResponseData();
        for (var wanted : request.topics()) {
            Topic topic = new Topic(Uuid.randomUuid(), wanted.numPartitions());
            topics.put(wanted.name(), topic);
            answer.topics()
                    .add(new CreateTopicsResponseData.CreatableTopicResult()
                            .setName(wanted.name())
                            .setTopicId(topic.id()));
        }
        return answer;
    }

    private Message delete(DeleteTopicsRequestData request) {
        var answer = new DeleteTopicsResponseData();
        for (var topic : request.topics()) {
            topics.remove(topic.name());
            answer.responses().add(new DeleteTopicsResponseData.DeletableTopicResult().setName(topic.name()));
        }
        return answer;
    }
}
