package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Verifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;

/** A compacted topic that stays. Each episode's own producer writes new keys, and deletes those of the one before. */
final class ChangingKeys implements Activity {
    private static final int KEYS = 20;
    private static final String SOON_MILLIS = "10000";

    private final Stage stage;
    private final RoundTopic topic;
    private int lastFinished = -1;
    private long written;

    ChangingKeys(Stage stage) {
        this.stage = stage;
        topic = stage.create(
                "compacted",
                1,
                Map.of(
                        TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT,
                        TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG, SOON_MILLIS,
                        TopicConfig.DELETE_RETENTION_MS_CONFIG, SOON_MILLIS));
    }

    @Override
    public void episode(int number) {
        int outdated = lastFinished;
        stage.withProducer(Map.of(), producer -> {
            List<Future<?>> sent = new ArrayList<>();
            for (int i = 0; i < KEYS; i++) {
                sent.add(producer.send(new ProducerRecord<>(topic.name(), key(number, i), stage.value(i))));
                sent.add(producer.send(new ProducerRecord<>(topic.name(), key(outdated, i), null)));
            }
            sent.forEach(one -> Patience.get("a write", one));
        });
        lastFinished = number;
        written += 2 * KEYS;
        Map<ByteBuffer, byte[]> latest = new HashMap<>();
        stage.readAll(topic, Map.of(), record -> latest.put(ByteBuffer.wrap(record.key()), record.value()));
        for (int i = 0; i < KEYS; i++) {
            if (!Arrays.equals(latest.get(ByteBuffer.wrap(key(number, i))), stage.value(i))) {
                throw new Verifier.Violation("Key " + i + " of episode " + number + " has lost its value");
            } else if (latest.get(ByteBuffer.wrap(key(outdated, i))) != null) {
                throw new Verifier.Violation("Key " + i + " of episode " + outdated + " has outlived its deletion");
            }
        }
    }

    @Override
    public void conclude() {
        long[] kept = {0};
        stage.readAll(topic, Map.of(), record -> kept[0]++);
        if (kept[0] > written * 3 / 4) {
            throw new Verifier.Violation("Compaction has left " + kept[0] + " of " + written + " records");
        }
    }

    private static byte[] key(int episode, int index) {
        return (episode + "/" + index).getBytes(StandardCharsets.UTF_8);
    }
}
