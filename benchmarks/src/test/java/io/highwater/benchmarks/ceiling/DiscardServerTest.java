package io.highwater.benchmarks.ceiling;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.RoundTopic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Test;

class DiscardServerTest {

    @Test
    void theStockClientCreatesATopicOnThreeLeadersWritesToItAndDeletesIt() throws Exception {
        try (DiscardServer server = new DiscardServer();
                Contender ceiling = Contender.remote("it", server.bootstrapServers(), new Properties(), (short) 3)) {
            RoundTopic topic = ceiling.createTopic(6);
            assertThat(ceiling.awaitInSync(topic.name()).partitions())
                    .extracting(partition -> partition.leader().id())
                    .containsExactly(1, 2, 3, 1, 2, 3);

            var producer = ceiling.producer(Map.of());
            List<Future<RecordMetadata>> sent = new ArrayList<>();
            for (int i = 0; i < 90; i++) {
                sent.add(producer.send(new ProducerRecord<>(topic.name(), i % 6, null, new byte[i * 10_000])));
            }
            for (int i = 0; i < sent.size(); i++) {
                assertThat(sent.get(i).get().partition()).isEqualTo(i % 6);
            }

            ceiling.release(producer);
            ceiling.deleteTopic(topic.name());
            assertThat(ceiling.describe(topic.name())).isEmpty();
        }
    }
}
