package io.highwater.kafkatests.tools;

import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_CONSOLE_CONSUMER;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_CONSOLE_PRODUCER;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_CONSUMER_PERF_TEST;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_DELETE_RECORDS;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_GET_OFFSETS;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_LOG_DIRS;
import static io.highwater.kafkatests.support.KafkaProgram.KAFKA_PRODUCER_PERF_TEST;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

@HighwaterTest
class RecordToolsIT {
    private final Tools tools;
    private final Rest rest;

    @TempDir
    private Path directory;

    RecordToolsIT(LocalCluster cluster) {
        tools = new Tools(cluster.bootstrapServers());
        rest = Rest.of(cluster);
    }

    @Test
    void consoleProducerAndConsumer() throws Exception {
        Path input = Files.write(directory.resolve("input"), List.of("a:first", "b:second", "c:third"));
        tools.run(tools.command(
                        KAFKA_CONSOLE_PRODUCER,
                        "--topic first-use --reader-property parse.key=true --reader-property key.separator=: --compression-codec zstd")
                .redirectInput(input.toFile()));

        assertThat(tools.run(
                        KAFKA_CONSOLE_CONSUMER,
                        "--topic first-use --from-beginning --max-messages 3 --formatter-property print.key=true"))
                .containsExactly("a first", "b second", "c third");
        assertThat(tools.run(
                        KAFKA_CONSOLE_CONSUMER,
                        "--topic first-use --partition 0 --offset 2 --max-messages 1 --isolation-level read_committed"))
                .containsExactly("third");

        String inGroup =
                "--include first-u.* --group console --from-beginning --max-messages %d --command-property group.protocol=%s";
        assertThat(tools.run(KAFKA_CONSOLE_CONSUMER, inGroup, 1, "classic")).containsExactly("first");
        assertThat(tools.run(KAFKA_CONSOLE_CONSUMER, inGroup, 2, "consumer")).containsExactly("second", "third");
    }

    @Test
    void perfTestsThenOffsetsSizesAndDeletion() throws Exception {
        String topic = rest.createTopic("perf", 1);
        long before = System.currentTimeMillis();
        assertThat(tools.run(
                        KAFKA_PRODUCER_PERF_TEST,
                        "--topic %s --num-records 20000 --record-size 100 --throughput -1 --command-property acks=all",
                        topic))
                .last()
                .asString()
                .startsWith("20000 records sent");
        assertThat(tools.run(KAFKA_CONSUMER_PERF_TEST, "--topic %s --num-records 20000 --timeout 60000", topic))
                .last()
                .asString()
                .contains(", 20000, ");

        List<String> printed = tools.run(KAFKA_LOG_DIRS, "--describe --topic-list %s", topic);
        assertThat(JsonMapper.shared().readTree(printed.get(printed.size() - 1)).findValues("size"))
                .hasSize(3)
                .allSatisfy(size -> assertThat(size.asLong()).isBetween(2_000_000L, 3_000_000L));

        assertThat(tools.run(KAFKA_GET_OFFSETS, "--topic %s", topic)).containsExactly(topic + ":0:20000");
        assertThat(tools.run(KAFKA_GET_OFFSETS, "--topic-partitions %s:0 --time %d", topic, before))
                .containsExactly(topic + ":0:0");

        Path offsets = Files.writeString(
                directory.resolve("offsets.json"),
                "{\"version\":1,\"partitions\":[{\"topic\":\"%s\",\"partition\":0,\"offset\":1234}]}".formatted(topic));
        assertThat(tools.run(KAFKA_DELETE_RECORDS, "--offset-json-file %s", offsets))
                .endsWith("partition: " + topic + "-0 low_watermark: 1234");
        assertThat(tools.run(KAFKA_GET_OFFSETS, "--topic %s --time earliest", topic))
                .containsExactly(topic + ":0:1234");
    }
}
