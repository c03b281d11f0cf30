package io.highwater.systemtests.clients;

import static io.highwater.systemtests.support.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.highwater.systemtests.support.Eventually;
import io.highwater.systemtests.support.KafkaClients;
import io.highwater.systemtests.support.Rest;
import io.highwater.systemtests.support.RunningProgram;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;

@Tag("clients")
@HighwaterTest(settings = "highwater.groups.sessions.consumer-timeout=6s", shared = false)
class OtherClientsGroupsIT {
    private static final int PARTITIONS = 6;
    private static final int RECORDS_PER_PARTITION = 20;
    private static final int SHORT_SESSION_MILLIS = 6000;
    /** Longer than the test waits, so that a member which only fell silent would not pass as one that left. */
    private static final int LONG_SESSION_MILLIS = 120_000;

    private static final List<Arguments> CLIENTS = List.of(
            arguments(Client.CONFLUENT_KAFKA, "consumer"),
            arguments(Client.CONFLUENT_KAFKA, "cooperative-sticky"),
            arguments(Client.KCAT, "range"),
            arguments(Client.KAFKA_PYTHON, "range"),
            arguments(Client.KAFKAJS, "roundrobin"));

    private final String bootstrap;
    private final Admin admin;
    private final KafkaProducer<byte[], byte[]> producer;
    private final String topic;
    private final String group;
    private final List<RunningProgram> started = new ArrayList<>();
    private int waves;

    OtherClientsGroupsIT(LocalCluster cluster) {
        bootstrap = cluster.bootstrapServers();
        admin = KafkaClients.of(cluster).admin();
        producer = KafkaClients.of(cluster).producer(Map.of());
        topic = Rest.of(cluster).createTopic("groups", PARTITIONS);
        group = "readers-of-" + topic;
    }

    @AfterEach
    void stopEverything() throws IOException {
        for (RunningProgram member : started) {
            member.close();
        }
        producer.close();
        admin.close();
    }

    @ParameterizedTest(name = "{0} with {1}")
    @FieldSource("CLIENTS")
    void everyRecordIsProcessedWhileMembersJoinLeaveAndCrash(Client client, String protocol) throws Exception {
        List<String> sent = write();
        RunningProgram leaver = start(client, protocol, LONG_SESSION_MILLIS);
        sent.addAll(shareAWave(leaver));

        RunningProgram crasher = start(client, protocol, SHORT_SESSION_MILLIS);
        RunningProgram survivor = start(client, protocol, LONG_SESSION_MILLIS);
        sent.addAll(write());
        List<String> beforeLeaving = shareAWave(leaver, crasher, survivor);
        sent.addAll(beforeLeaving);
        assertThat(admin.describeConsumerGroups(List.of(group))
                        .all()
                        .get()
                        .get(group)
                        .type())
                .isEqualTo(protocol.equals("consumer") ? GroupType.CONSUMER : GroupType.CLASSIC);

        leaver.stop().success();
        List<String> processedByTheLeaver =
                leaver.lines().stream().filter(beforeLeaving::contains).toList();
        sent.addAll(write());
        sent.addAll(shareAWave(crasher, survivor));
        assertThat(processedBy(List.of(crasher, survivor))).doesNotContainAnyElementsOf(processedByTheLeaver);

        crasher.kill();
        sent.addAll(write());
        sent.addAll(shareAWave(survivor));
        survivor.stop().success();

        assertThat(processedBy(started)).hasSameElementsAs(sent);
        assertThat(admin.listConsumerGroupOffsets(group)
                        .partitionsToOffsetAndMetadata()
                        .get()
                        .values())
                .extracting(OffsetAndMetadata::offset)
                .hasSize(PARTITIONS)
                .containsOnly((long) waves * RECORDS_PER_PARTITION);
    }

    private RunningProgram start(Client client, String protocol, int sessionMillis) {
        RunningProgram member = client.member(bootstrap, topic, group, protocol, sessionMillis);
        started.add(member);
        return member;
    }

    /** Once the group is just these members, they process each new record once, in equal shares. */
    private List<String> shareAWave(RunningProgram... members) throws Exception {
        eventually(() -> {
            var described = admin.describeConsumerGroups(List.of(group))
                    .describedGroups()
                    .get(group);
            assertThat(described).succeedsWithin(Eventually.LIMIT);
            assertThat(described.get().groupState()).isEqualTo(GroupState.STABLE);
            assertThat(described.get().members())
                    .as(() -> "the members, who say "
                            + Stream.of(members).map(RunningProgram::errors).toList())
                    .extracting(MemberDescription::assignment)
                    .hasSize(members.length)
                    .allMatch(assignment -> assignment.topicPartitions().size() == PARTITIONS / members.length);
        });
        List<String> wave = write();
        eventually(() -> assertThat(processedBy(List.of(members)))
                .filteredOn(wave::contains)
                .containsExactlyInAnyOrderElementsOf(wave));
        for (RunningProgram member : members) {
            assertThat(member.lines()).filteredOn(wave::contains).hasSize(wave.size() / members.length);
        }
        return wave;
    }

    private List<String> write() throws Exception {
        waves++;
        List<String> values = new ArrayList<>();
        for (int i = 0; i < PARTITIONS * RECORDS_PER_PARTITION; i++) {
            values.add("wave " + waves + " record " + i);
            producer.send(new ProducerRecord<>(
                    topic, i % PARTITIONS, null, values.get(i).getBytes(UTF_8)));
        }
        producer.flush();
        return values;
    }

    private static List<String> processedBy(List<RunningProgram> members) {
        return members.stream().flatMap(member -> member.lines().stream()).toList();
    }
}
