package io.highwater.examples;

import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Stores the booking and the offset in one database transaction. A crash keeps both or neither. */
final class ExactlyOnce {
    private ExactlyOnce() {}

    static void consume(Consumer<String, String> consumer, String topic, Ledger ledger, Crash crash)
            throws SQLException {
        consumer.subscribe(List.of(topic), new SeekToLedger(consumer, ledger));
        while (!Progress.caughtUp(consumer)) {
            for (ConsumerRecord<String, String> payment : consumer.poll(Progress.POLL_TIME)) {
                if (ledger.advancePast(payment)) {
                    ledger.book(payment.value());
                }
                crash.ifDue(Crash.Moment.BEFORE_DATABASE_COMMIT, payment);
                ledger.commit();
                crash.ifDue(Crash.Moment.AFTER_DATABASE_COMMIT, payment);
            }
        }
    }

    /** The group only shares out the partitions. Where to go on is in the database. */
    private record SeekToLedger(Consumer<String, String> consumer, Ledger ledger) implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            try {
                for (TopicPartition partition : partitions) {
                    consumer.seek(partition, ledger.position(partition));
                }
            } catch (SQLException e) {
                throw new IllegalStateException("The ledger cannot say where to go on", e);
            }
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            // No transaction is open during a poll, so there is nothing to save.
        }
    }
}
