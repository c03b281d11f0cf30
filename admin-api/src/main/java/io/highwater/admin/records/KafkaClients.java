package io.highwater.admin.records;

import io.highwater.admin.http.RestLimits;
import io.highwater.admin.kafka.Bootstrap;
import io.highwater.kit.isr.ImageSource;
import io.highwater.metadata.Broker;
import io.highwater.metadata.Topic;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.stereotype.Component;

/** Makes the stock producers and consumers. */
@Component
final class KafkaClients {
    /** A client, and what it has learned that could go out of date. */
    final class Client<C> {
        private final C kafka;
        private final List<String> servers;
        private final UsedTopics topics = new UsedTopics();

        private Client(C kafka, List<String> servers) {
            this.kafka = kafka;
            this.servers = servers;
        }

        C kafka() {
            return kafka;
        }

        /** Whether it can be used for this topic from now on. One of the brokers that it started from must be left. */
        boolean takesOn(Topic topic) {
            return topics.admit(topic, images.image()) && !Collections.disjoint(servers, servers());
        }
    }

    /** Bounds what one poll unpacks. */
    private static final int RECORDS_PER_POLL = 50;

    private final ImageSource images;
    private final Bootstrap bootstrap;
    private final RestLimits limits;

    KafkaClients(ImageSource images, Bootstrap bootstrap, RestLimits limits) {
        this.images = images;
        this.bootstrap = bootstrap;
        this.limits = limits;
    }

    /** @param lingerMillis lets a batch fill before it is sent */
    Client<Producer<byte[], byte[]>> producer(Acks acks, int batchBytes, int lingerMillis) {
        int timeoutMillis = (int) limits.writeTimeout().toMillis();
        // A record can be larger than the body that it came in: UTF-16 grows by half in UTF-8.
        long largestBytes = 2 * limits.maxBodySize().toBytes();
        Map<String, Object> config = new HashMap<>();
        config.put(ProducerConfig.ACKS_CONFIG, acks.setting());
        config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, acks == Acks.ALL);
        // Without idempotence, a retry could overtake the batch behind it.
        config.put(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, acks == Acks.ALL ? 5 : 1);
        config.put(ProducerConfig.LINGER_MS_CONFIG, lingerMillis);
        config.put(ProducerConfig.SEND_BUFFER_CONFIG, -1);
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
        return new Client<>(bootstrap.connect(servers, config, constructor), servers);
    }

    private List<String> servers() {
        // A frozen broker accepts connections, and a client that began with it would wait.
        List<String> live = bootstrap.servers(Broker::live);
        return live.isEmpty() ? bootstrap.servers(broker -> true) : live;
    }
}
