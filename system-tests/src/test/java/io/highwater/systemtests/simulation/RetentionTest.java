package io.highwater.systemtests.simulation;

import static io.highwater.broker.replication.Acks.ALL;
import static io.highwater.broker.replication.Acks.LEADER;
import static io.highwater.systemtests.simulation.Story.A;
import static io.highwater.systemtests.simulation.Story.B;
import static io.highwater.systemtests.simulation.Story.C;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Retention across replicas. Segments hold 16 KiB. */
class RetentionTest {
    private static final String KIB = "x".repeat(1_000);

    @RegisterExtension
    final Story cluster = new Story();

    @Test
    void anIdlePartitionExpiresEverywhereAndItsOffsetsGoOn() {
        cluster.startWith(3, Map.of("retention.ms", "5000"));
        cluster.produce(ALL, "a", "b");
        cluster.runFor(4_000);
        assertThat(cluster.consume()).containsExactly("a", "b");

        cluster.await(() -> IntStream.of(A, B, C).allMatch(id -> cluster.log(id).startOffset() == 2));
        cluster.parts().machines.forEach(Machine::cutPower);
        cluster.parts().start();
        cluster.awaitIsr(A, B, C);
        assertThat(cluster.send(cluster.plain(ALL, "c")).result().baseOffset()).isEqualTo(2);
    }

    @Test
    void aLimitThatIsSetLaterTakesEffectAndANewLeaderKeepsToIt() {
        write(100);
        cluster.set("retention.bytes", "20000");
        awaitSmall(A, B, C);

        cluster.crash(A);
        cluster.awaitLeader(B);
        write(100);
        awaitSmall(B, C);
        assertThat(cluster.consume()).hasSizeGreaterThanOrEqualTo(18);

        cluster.start(A);
        cluster.awaitIsr(A, B, C);
        assertThat(cluster.stored(A)).isEqualTo(cluster.stored(B));
    }

    @Test
    void whatIsNotCommittedDoesNotExpire() {
        cluster.startWith(3, Map.of("retention.ms", "1000", "segment.ms", "100"));
        cluster.crash(B);
        cluster.crash(C);
        cluster.produce(LEADER, "x");
        cluster.runFor(20_000);
        assertThat(cluster.stored(A)).containsExactly("x");

        cluster.start(B);
        cluster.await(() -> cluster.log(A).startOffset() == 1);
    }

    @Test
    void aFollowerThatRetentionOvertakesWhileItCatchesUpBeginsAgain() {
        cluster.crash(C);
        write(200);
        cluster.broker(C).hungDisk.begin();
        cluster.start(C);
        cluster.runFor(1_000);
        cluster.set("retention.bytes", "20000");
        cluster.await(() -> cluster.log(A).startOffset() > 150);
        assertThat(cluster.log(C).endOffset()).isBetween(1L, cluster.log(A).startOffset() - 1);

        cluster.broker(C).hungDisk.end();
        cluster.awaitIsr(A, B, C);
        assertThat(cluster.log(C).startOffset()).isEqualTo(cluster.log(A).startOffset());
    }

    private void write(int batches) {
        IntStream.range(0, batches).forEach(batch -> cluster.produce(ALL, KIB));
    }

    private void awaitSmall(int... brokers) {
        cluster.await(() -> IntStream.of(brokers).allMatch(id -> cluster.log(id).sizeBytes() < 20_000 + 16_384));
    }
}
