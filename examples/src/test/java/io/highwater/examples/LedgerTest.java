package io.highwater.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
    @Test
    void aConsumerThatWakesUpReplacedCannotBookWhatItsSuccessorHas(@TempDir Path directory) throws SQLException {
        TopicPartition partition = new TopicPartition("payments", 0);
        ConsumerRecord<String, String> payment = new ConsumerRecord<>("payments", 0, 0, null, "A");
        try (Ledger paused = new Ledger(directory);
                Ledger successor = new Ledger(directory)) {
            assertThat(paused.position(partition).offset()).isZero();
            assertThat(successor.position(partition).offset()).isZero();

            assertThat(successor.advancePast(payment)).isTrue();
            successor.commit();

            assertThat(paused.advancePast(payment)).isFalse();
            assertThat(paused.position(partition).offset()).isEqualTo(1);
        }
    }
}
