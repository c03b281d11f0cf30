package io.highwater.admin.records;

import io.highwater.admin.http.RestLimits;
import io.highwater.kit.ClientIds;
import io.highwater.kit.isr.ImageSource;
import io.highwater.metadata.Endpoint;
import io.highwater.metadata.ErrorCode;
import io.highwater.metadata.Refusal;
import io.highwater.metadata.Topic;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Makes stock Kafka clients that start from the brokers in the image. */
@Component
final class KafkaClients {
    /** A client, and what it has learned that could go out of date. */
    final class Client<C> {
        private final C kafka;
        private final List<String> servers;
        private final Map<String, UUID> topicIds = new HashMap<>();

        private Client(C kafka, List<String> servers) {
            this.kafka = kafka;
            this.servers = servers;
        }

        C kafka() {
            return kafka;
        }

        /**
         * Whether it can be used for this topic from now on. It cannot if it knew another topic of that name, whose
         * sequence numbers or fetched records it may still hold, or if none of the brokers that it started from is left.
         */
        boolean takesOn(Topic topic) {
            return topicIds.computeIfAbsent(topic.name(), name -> topic.id()).equals(topic.id())
                    && topicIds.size() <= MAX_TOPICS_PER_CLIENT
                    && !Collections.disjoint(servers, servers());
        }
    }

    private static final int MAX_TOPICS_PER_CLIENT = 50_000;
    /** Bounds what one poll unpacks. */
    private static final int RECORDS_PER_POLL = 50;

    private final ImageSource images;
    private final RestLimits limits;
    private final String listener;
    private final AtomicInteger made = new AtomicInteger();

    KafkaClients(ImageSource images, RestLimits limits, @Value("${highwater.kafka-listener:client}") String listener) {
        this.images = images;
        this.limits = limits;
        this.listener = listener;
    }

    Client<Producer<byte[], byte[]>> producer(Acks acks, int batchBytes) {
        int timeoutMillis = (int) limits.writeTimeout().toMillis();
        // A record can be larger than the body that it came in: UTF-16 grows by half in UTF-8.
        long largestBytes = 2 * limits.maxBodySize().toBytes();
        Map<String, Object> config = new HashMap<>();
        config.put(ProducerConfig.ACKS_CONFIG, acks.setting());
        config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, acks == Acks.ALL);
        // Without idempotence, a retry could overtake the batch behind it.
        config.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, acks == Acks.ALL ? 5 : 1);
        config.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, batchBytes);
        config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, (int) largestBytes);
        config.put(
                ProducerConfig.BUFFER_MEMORY_CONFIG,
                Math.max(largestBytes, limits.bodyMemory().toBytes()));
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, timeoutMillis);
        // Leaves time to try the successor of a leader that froze.
        config.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, timeoutMillis / 3);
        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, timeoutMillis / 2);
        return make(config, all -> new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    /** @param fetchWait how long a broker may hold a fetch that finds nothing */
    Client<Consumer<byte[], byte[]>> consumer(Duration fetchWait, int partitionFetchBytes) {
        Map<String, Object> config = new HashMap<>();
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) fetchWait.toMillis());
        config.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, partitionFetchBytes);
        config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, RECORDS_PER_POLL);
        config.put(
                ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG,
                (int) limits.readTimeout().toMillis() / 2);
        return make(config, all -> new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    static void close(Client<Consumer<byte[], byte[]>> consumer) {
        consumer.kafka().close(CloseOptions.timeout(Duration.ZERO));
    }

    private <C> Client<C> make(Map<String, Object> config, Function<Map<String, Object>, C> constructor) {
        List<String> servers = servers();
        if (servers.isEmpty()) {
            throw new Refusal(
                    ErrorCode.LEADER_NOT_AVAILABLE,
                    "No broker has a listener named '" + listener + "'. Set highwater.kafka-listener to one that"
                            + " GET /api/v1/brokers shows.");
        }
        config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers);
        config.put(CommonClientConfigs.CLIENT_ID_CONFIG, ClientIds.ADMIN_API + "-" + made.incrementAndGet());
        config.put(CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG, 10);
        config.put(CommonClientConfigs.RETRY_BACKOFF_MAX_MS_CONFIG, 200);
        config.put(CommonClientConfigs.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG, 2_000);
        config.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
        config.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, List.of());
        try {
            return new Client<>(constructor.apply(config), servers);
        } catch (KafkaException e) {
            throw new Refusal(
                    ErrorCode.LEADER_NOT_AVAILABLE,
                    "The brokers at " + servers + " cannot be reached (" + e.getCause() + "). Check that"
                            + " highwater.kafka-listener names a listener whose addresses work from the admin API.");
        }
    }

    private List<String> servers() {
        return images.image().brokers().values().stream()
                .map(broker -> broker.addresses().listeners().get(listener))
                .filter(Objects::nonNull)
                .map(Endpoint::toString)
                .toList();
    }
}
