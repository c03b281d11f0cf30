package io.highwater.systemtests.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.chaos.StoredReplica.Batch;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class StoredReplicaTest {
    private static final Batch FIRST = new Batch(0, 2, 111);
    private static final Batch SECOND = new Batch(2, 3, 222);

    @Test
    void identicalReplicasThatHoldWhatWasReadPass() {
        assertThat(differences(5, FIRST, SECOND)).isEmpty();
    }

    @Test
    void otherBytesAtTheSameOffsetAreFound() {
        assertThat(differences(5, FIRST, new Batch(2, 3, 223)))
                .containsExactly("broker-1 and broker-2 differ at offset 2");
    }

    @Test
    void aShortReplicaIsFound() {
        assertThat(differences(5, FIRST)).containsExactly("broker-2 holds 2 records, but 5 were read");
    }

    @Test
    void replicasThatAgreeButLackWhatWasReadAreFound() {
        assertThat(differences(6, FIRST, SECOND)).hasSize(2);
    }

    private static List<String> differences(long recordsRead, Batch... ofSecondBroker) {
        List<StoredReplica> replicas = List.of(
                new StoredReplica("broker-1", List.of(FIRST, SECOND)),
                new StoredReplica("broker-2", List.of(ofSecondBroker)));
        return StoredReplica.compare(new TopicPartition(Shape.TOPIC, 0), replicas, recordsRead).stream()
                .map(Anomaly::detail)
                .toList();
    }
}
