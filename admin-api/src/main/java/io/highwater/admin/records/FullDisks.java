package io.highwater.admin.records;

import io.highwater.admin.cluster.KnownCluster;
import io.highwater.kit.isr.BrokerSurveys;
import io.highwater.kit.isr.Survey;
import io.highwater.metadata.PartitionId;
import io.highwater.metadata.Topic;
import io.highwater.metadata.status.ReplicaStatus;
import io.highwater.metadata.status.StatusQuery;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.springframework.stereotype.Component;

/**
 * Finds out whether full disks are why writes fail: a producer retries that error until its time is up, and then forgets
 * it. Asking costs a round trip, so it is done ahead of a write only while full disks have lately been seen.
 */
@Component
final class FullDisks {
    private static final long WARY_NANOS = TimeUnit.MINUTES.toNanos(10);

    private final KnownCluster cluster;
    private final BrokerSurveys surveys;
    private volatile long waryUntilNanos = System.nanoTime();

    FullDisks(KnownCluster cluster, BrokerSurveys surveys) {
        this.cluster = cluster;
        this.surveys = surveys;
    }

    boolean seenLately() {
        return System.nanoTime() - waryUntilNanos < 0;
    }

    /** What a leader of these records' partitions refuses writes with, if any does. */
    Optional<String> refusal(Topic topic, List<ProducerRecord<byte[], byte[]>> records) {
        List<PartitionId> ids = records.stream()
                .map(record -> new PartitionId(topic.id(), record.partition()))
                .distinct()
                .toList();
        Survey survey =
                surveys.ask(cluster.image(), StatusQuery.Scope.LEADERS, ids).join();
        Optional<String> refusal = ids.stream()
                .map(survey::leader)
                .filter(Objects::nonNull)
                .map(ReplicaStatus::lackOfSpace)
                .filter(Objects::nonNull)
                .findFirst();
        if (refusal.isPresent()) {
            waryUntilNanos = System.nanoTime() + WARY_NANOS;
        }
        return refusal;
    }
}
