package io.highwater.systemtests.protocol;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData.TopicPartitions;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@HighwaterTest
class ElectLeadersIT {
    private final LocalCluster processes;
    private final Cluster cluster;
    private final Rest rest;
    private final RawClient client;

    ElectLeadersIT(LocalCluster processes) {
        processes.up();
        this.processes = processes;
        this.cluster = new Cluster(processes.bootstrapServers());
        this.rest = Rest.of(processes);
        this.client = cluster.connect(3);
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
        cluster.close();
    }

    private String topicOnBrokers1And2() {
        String name = Cluster.newName();
        rest.post("/api/v1/topics", "{\"name\":\"" + name + "\",\"assignments\":[[1,2]]}")
                .expect(201);
        return name;
    }

    private MetadataResponsePartition partition(String topic) throws IOException {
        return client.metadataOf(topic).partitions().get(0);
    }

    private Errors elect(int version, ElectionType type, String topic, int partition) throws IOException {
        ElectLeadersRequestData request = new ElectLeadersRequestData().setElectionType(type.value);
        request.topicPartitions().add(new TopicPartitions().setTopic(topic).setPartitions(List.of(partition)));
        return Errors.forCode(client.call(version, request, ElectLeadersResponseData.class)
                .replicaElectionResults()
                .get(0)
                .partitionResult()
                .get(0)
                .errorCode());
    }

    private void moveTo2(String topic) {
        rest.post("/api/v1/topics/" + topic + "/partitions/0/election", "{\"broker\":2}")
                .expect(200);
        eventually(() -> assertThat(partition(topic).leaderId()).isEqualTo(2));
    }

    @Test
    void aPreferredElectionIsAnsweredOnceTheFirstReplicaLeads() throws Exception {
        String topic = topicOnBrokers1And2();
        moveTo2(topic);

        assertThat(elect(2, ElectionType.UNCLEAN, topic, 0)).isEqualTo(Errors.ELECTION_NOT_NEEDED);
        assertThat(elect(0, ElectionType.PREFERRED, topic, 0)).isEqualTo(Errors.NONE);

        assertThat(partition(topic).leaderId()).isEqualTo(1);
        assertThat(elect(2, ElectionType.PREFERRED, topic, 0)).isEqualTo(Errors.ELECTION_NOT_NEEDED);
        assertThat(elect(2, ElectionType.PREFERRED, topic, 1)).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
    }

    @Test
    void anElectionOfAllPartitionsReportsOnlyThoseThatNeededOne() throws Exception {
        String moved = topicOnBrokers1And2();
        String settled = topicOnBrokers1And2();
        moveTo2(moved);

        assertThat(cluster.admin()
                        .electLeaders(ElectionType.PREFERRED, null)
                        .partitions()
                        .get())
                .containsEntry(new TopicPartition(moved, 0), Optional.empty())
                .doesNotContainKey(new TopicPartition(settled, 0));
    }

    @Test
    void aPartitionStaysOfflineBesideALiveOutsiderUntilLossIsAccepted() throws Exception {
        String byRequest = topicOnBrokers1And2();
        String bySetting = topicOnBrokers1And2();
        processes.broker(2).kill();
        eventually(() -> assertThat(partition(bySetting).isrNodes()).containsExactly(1));
        processes.broker(1).kill();
        eventually(() -> assertThat(partition(bySetting).leaderId()).isEqualTo(-1));
        assertThat(elect(2, ElectionType.UNCLEAN, byRequest, 0)).isEqualTo(Errors.ELIGIBLE_LEADERS_NOT_AVAILABLE);
        processes.broker(2).launch();
        eventually(() -> assertThat(partition(byRequest).offlineReplicas()).containsExactly(1));

        assertThat(partition(byRequest))
                .extracting(MetadataResponsePartition::errorCode, MetadataResponsePartition::leaderId)
                .containsExactly(Errors.LEADER_NOT_AVAILABLE.code(), -1);
        assertThat(elect(2, ElectionType.PREFERRED, byRequest, 0)).isEqualTo(Errors.PREFERRED_LEADER_NOT_AVAILABLE);

        assertThat(elect(1, ElectionType.UNCLEAN, byRequest, 0)).isEqualTo(Errors.NONE);
        assertThat(partition(byRequest).leaderId()).isEqualTo(2);
        assertThat(partition(bySetting).leaderId()).isEqualTo(-1);

        rest.send("PATCH", "/api/v1/topics/" + bySetting, "{\"configs\":{\"unclean.leader.election.enable\":true}}")
                .expect(200);
        assertThat(partition(bySetting).leaderId()).isEqualTo(2);
    }
}
