package io.highwater.systemtests.retention;

import static io.highwater.systemtests.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.highwater.kit.isr.PartitionView;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.errors.OffsetOutOfRangeException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@HighwaterTest
class LogLifeIT {
    private static final long MIB = 1 << 20;

    @Test
    void aFollowerThatMissedADeletionRecoversAndDoesNotUndoItAsLeader(LocalCluster cluster) throws Exception {
        try (OneLog log = new OneLog(cluster, Map.of())) {
            log.write("a=1");
            cluster.broker(3).kill();
            log.write("b=1", "c=1", "d=1");
            assertThat(log.deleteBefore(3)).isEqualTo(3);
            assertThatThrownBy(() -> log.deleteBefore(5)).hasCauseInstanceOf(OffsetOutOfRangeException.class);

            cluster.broker(3).start();
            log.moveTo(3);
            assertThat(log.read()).containsExactly("3:d=1");
            PartitionView view = log.isr.partition(0);
            assertThat(view.lowWatermark()).isEqualTo(3);
            assertThat(view.replicaStates()).allMatch(replica -> replica.logStartOffset() == 3);
        }
    }

    @Test
    void aFollowerCatchesUpOnACompactedTopicAndRevivesNoKey(LocalCluster cluster) throws Exception {
        Map<String, String> eager = Map.of(
                "cleanup.policy", "compact",
                "segment.ms", "100",
                "min.cleanable.dirty.ratio", "0.01",
                "delete.retention.ms", "100");
        try (OneLog log = new OneLog(cluster, eager)) {
            log.write("gone=1", "k=1");
            assertThatThrownBy(() -> log.deleteBefore(1)).hasCauseInstanceOf(PolicyViolationException.class);
            cluster.broker(3).kill();
            log.write("k=2");
            log.write("kept=1", "gone=", "k=3");
            eventually(() -> assertThat(log.read()).containsExactly("3:kept=1", "5:k=3"));

            cluster.broker(3).start();
            log.moveTo(3);
            assertThat(log.read()).containsExactly("3:kept=1", "5:k=3");
        }
    }

    @Test
    void aSizeLimitFreesEveryDiskAndDeletingTheTopicFreesTheRest(LocalCluster cluster) throws Exception {
        try (OneLog log = new OneLog(cluster, Map.of("segment.bytes", Long.toString(MIB)))) {
            log.writeMebibytes(10);
            assertThat(describedBytes(log)).isBetween(10 * MIB, 11 * MIB);

            log.set("retention.bytes", Long.toString(2 * MIB));
            eventually(() -> assertThat(OneLog.ALL)
                    .allSatisfy(broker -> assertThat(log.bytesOnDisk(broker)).isBetween(2 * MIB, 4 * MIB)));
            assertThat(describedBytes(log)).isBetween(2 * MIB, 3 * MIB);

            log.admin.deleteTopics(List.of(log.partition.topic())).all().get();
            eventually(() -> assertThat(OneLog.ALL)
                    .allSatisfy(broker -> assertThat(log.directory(broker)).doesNotExist()));
        }
    }

    @Test
    void anIdleTopicExpiresAndItsOffsetsGoOn(LocalCluster cluster) throws Exception {
        try (OneLog log = new OneLog(cluster, Map.of("retention.ms", "200"))) {
            log.write("a=1", "b=1");
            eventually(() -> assertThat(log.isr.partition(0).lowWatermark()).isEqualTo(2));
            assertThat(log.read()).isEmpty();
            assertThat(log.isr.partition(0).highWatermark()).isEqualTo(2);
        }
    }

    @Test
    @Tag("long")
    void deletedRecordsStayDeletedWhenEveryProcessIsKilled(LocalCluster cluster) throws Exception {
        try (OneLog log = new OneLog(cluster, Map.of())) {
            log.write("a=1", "b=1", "c=1");
            log.deleteBefore(2);
            cluster.kill();
            cluster.up();

            for (int broker : OneLog.ALL) {
                log.moveTo(broker);
                assertThat(log.read()).containsExactly("2:c=1");
            }
        }
    }

    private static long describedBytes(OneLog log) throws Exception {
        LogDirDescription directory = log.describe(1);
        assertThat(directory.usableBytes().orElseThrow())
                .isBetween(1L, directory.totalBytes().orElseThrow());
        return directory.replicaInfos().get(log.partition).size();
    }
}
