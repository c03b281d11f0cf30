package io.highwater.kafkatests.tools;

import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_CONSOLE_CONSUMER;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_CONSUMER_GROUPS;
import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.systemtests.support.RunningProgram;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@HighwaterTest
class GroupToolsIT {
    private static final int RECORDS = 10;

    private final Tools tools;
    private final Admin admin;
    private final String topic;
    private final String group;

    GroupToolsIT(LocalCluster cluster) {
        tools = new Tools(cluster.bootstrapServers());
        admin = KafkaClients.of(cluster).admin();
        topic = Rest.of(cluster).createTopic("groups", 1);
        group = "readers-of-" + topic;
        try (KafkaProducer<byte[], byte[]> producer = KafkaClients.of(cluster).producer(Map.of())) {
            IntStream.range(0, RECORDS).forEach(i -> producer.send(new ProducerRecord<>(topic, new byte[] {'x'})));
        }
    }

    @AfterEach
    void disconnect() {
        admin.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void showsALiveGroupAndLeavesItAlone(String protocol) throws Exception {
        try (RunningProgram member = new RunningProgram(tools.command(
                KAFKA_CONSOLE_CONSUMER,
                "--topic %s --group %s --from-beginning --command-property group.protocol=%s --command-property auto.commit.interval.ms=100",
                topic,
                group,
                protocol))) {
            eventually(() -> assertThat(committed()).as(member.errors()).containsExactly((long) RECORDS));

            assertThat(run("--describe"))
                    .last()
                    .asString()
                    .matches(group + " " + topic + " 0 10 10 0 \\S+ /127.0.0.1 console-consumer");
            assertThat(run("--describe --members --verbose"))
                    .last()
                    .asString()
                    .contains("console-consumer 1 ", topic + ":0");
            assertThat(run("--describe --state"))
                    .last()
                    .asString()
                    .endsWith(protocol.equals("classic") ? "range Stable 1" : "uniform Stable 1");
            assertThat(tools.run(KAFKA_CONSUMER_GROUPS, "--list --state stable --type %s", protocol))
                    .anyMatch(line -> line.equalsIgnoreCase(group + " " + protocol + " Stable"));
            assertThat(tools.refusal(KAFKA_CONSUMER_GROUPS, "--group %s --delete", group))
                    .contains("GroupNotEmptyException");
        }
    }

    @Test
    void resetsAndDeletesOffsetsAndThenTheGroup() throws Exception {
        assertThat(run("--reset-offsets --topic " + topic + " --to-offset 4 --execute"))
                .endsWith(group + " " + topic + " 0 4");
        run("--reset-offsets --all-topics --shift-by 3 --execute");
        assertThat(run("--reset-offsets --all-topics --to-datetime 2020-01-01T00:00:00.000 --dry-run --export"))
                .containsExactly(topic + ",0,0");
        assertThat(tools.run(KAFKA_CONSUMER_GROUPS, "--describe --all-groups"))
                .contains(group + " " + topic + " 0 7 10 3 - - -");

        assertThat(run("--delete-offsets --topic " + topic)).last().asString().endsWith("Successful");
        assertThat(committed()).isEmpty();

        admin.alterConsumerGroupOffsets(group, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(1)))
                .all()
                .get();
        assertThat(run("--delete")).singleElement().asString().endsWith("was successful.");
        assertThat(tools.run(KAFKA_CONSUMER_GROUPS, "--list")).doesNotContain(group);
    }

    private List<String> run(String line) throws Exception {
        return tools.run(KAFKA_CONSUMER_GROUPS, "--group %s %s", group, line);
    }

    private List<Long> committed() throws Exception {
        return admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().values().stream()
                .map(OffsetAndMetadata::offset)
                .toList();
    }
}
