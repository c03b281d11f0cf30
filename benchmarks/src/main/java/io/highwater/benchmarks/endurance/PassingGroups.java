package io.highwater.benchmarks.endurance;

import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Verifier;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.common.TopicPartition;

/**
 * Two members of a new group read a new topic. They leave and their group is deleted, or they vanish and it is left to
 * expire, or their topic is deleted under them.
 *
 * @param lasting a partition that outlives the group, so that its offset there goes only by deletion or expiry
 */
record PassingGroups(Stage stage, GroupProtocol protocol, TopicPartition lasting) implements Activity {
    private static final int RECORDS = 30;

    @Override
    public void episode(int number) {
        stage.withTopic(3, topic -> {
            stage.withProducer(Map.of(), producer -> stage.write(producer, topic, new byte[0], 0, RECORDS));
            List<KafkaConsumer<byte[], byte[]>> members = List.of(member(topic, number), member(topic, number));
            try {
                read(topic, members);
                if (number % 3 == 0) {
                    members.forEach(KafkaConsumer::close);
                    delete(topic.name());
                } else if (number % 3 == 1) {
                    stage.delete(topic.name());
                    members.get(0).close();
                }
            } finally {
                members.forEach(Stage::abandon);
            }
        });
    }

    private KafkaConsumer<byte[], byte[]> member(RoundTopic topic, int number) {
        Map<String, Object> settings = new HashMap<>(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                topic.name(),
                ConsumerConfig.GROUP_PROTOCOL_CONFIG,
                protocol.name(),
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "earliest",
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                false));
        if (protocol == GroupProtocol.CLASSIC) {
            settings.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 500);
        }
        if (number % 6 == 5) {
            settings.put(
                    ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, UUID.randomUUID().toString());
        }
        KafkaConsumer<byte[], byte[]> member = stage.contender.consumer(settings);
        if (protocol == GroupProtocol.CONSUMER && number % 2 == 0) {
            member.subscribe(new SubscriptionPattern(topic.name() + ".*"));
        } else {
            member.subscribe(List.of(topic.name()));
        }
        return member;
    }

    private void read(RoundTopic topic, List<KafkaConsumer<byte[], byte[]>> members) {
        Map<TopicPartition, Long> ends = members.get(0).endOffsets(topic.partitions());
        Arrivals arrivals = new Arrivals(topic, new byte[0]);
        Patience.until("two members to share a topic and read it", Duration.ZERO, () -> {
            members.forEach(arrivals::poll);
            return arrivals.reach(ends)
                    && members.stream().noneMatch(member -> member.assignment().isEmpty());
        });
        arrivals.verify(stage.payloads, RECORDS);

        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(Map.of(lasting, new OffsetAndMetadata(0)));
        ends.forEach((partition, end) -> offsets.put(partition, new OffsetAndMetadata(end)));
        members.get(0).commitSync(offsets);
        Map<TopicPartition, OffsetAndMetadata> stored = members.get(1).committed(ends.keySet());
        if (!offsets.entrySet().containsAll(stored.entrySet())) {
            throw new Verifier.Violation("A group committed " + offsets + ", but has " + stored);
        }
    }

    private void delete(String group) {
        Patience.get(
                "a group's deletion",
                stage.admin.deleteConsumerGroups(List.of(group)).all());
    }
}
