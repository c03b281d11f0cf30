package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.BenchmarkFailure;
import io.highwater.benchmarks.cluster.Patience;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Clients that go away in the middle of something: a request, a write, or a fetch that waits. */
record Hangups(Stage stage) implements Activity {
    private static final int RECORDS = 20;
    private static final int REQUEST_BYTES = 100_000;
    private static final byte[] HALF_A_FRAME =
            ByteBuffer.allocate(REQUEST_BYTES / 2).putInt(REQUEST_BYTES).array();
    private static final byte[] HALF_A_BODY = ("POST /api/v1/topics HTTP/1.1\r\nHost: localhost\r\n"
                    + "Content-Type: application/json\r\nContent-Length: " + REQUEST_BYTES + "\r\n\r\n{")
            .getBytes(StandardCharsets.US_ASCII);

    @Override
    public void episode(int number) {
        for (String broker : stage.cluster.bootstrapServers().split(",", -1)) {
            after(broker, new byte[0]);
            after(broker, HALF_A_FRAME);
        }
        stage.cluster.nodes().forEach(node -> after(node.httpUri().getAuthority(), HALF_A_BODY));
        stage.withTopic(3, topic -> {
            stage.withProducer(Map.of(ProducerConfig.LINGER_MS_CONFIG, 0), producer -> {
                stage.write(producer, topic, new byte[0], 0, RECORDS);
                for (int i = RECORDS; i < 2 * RECORDS; i++) {
                    producer.send(new ProducerRecord<>(topic.name(), stage.value(i)));
                }
            });
            KafkaConsumer<byte[], byte[]> consumer = stage.contender.consumer(Map.of(
                    ConsumerConfig.FETCH_MIN_BYTES_CONFIG, 1 << 20, ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 20_000));
            try {
                consumer.assign(topic.partitions());
                topic.partitions().forEach(partition -> consumer.seek(partition, 0));
                consumer.poll(Duration.ofMillis(500));
            } finally {
                Stage.abandon(consumer);
            }
        });
    }

    /** Sends the bytes on a new connection, and resets it. */
    static void after(String address, byte[] bytes) {
        URI target = URI.create("//" + address);
        try (Socket socket = new Socket(target.getHost(), target.getPort())) {
            socket.setSoLinger(true, 0);
            socket.getOutputStream().write(bytes);
            // A reset would discard what has not been read yet.
            Patience.pause(Duration.ofMillis(20));
        } catch (IOException e) {
            throw new BenchmarkFailure("Cannot write to " + address, e);
        }
    }
}
