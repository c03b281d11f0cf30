package io.highwater.examples;

import java.sql.SQLException;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Commits the offset first. A crash before the booking skips the payment. */
final class AtMostOnce {
    private AtMostOnce() {}

    static void consume(Consumer<String, String> consumer, String topic, Ledger ledger, Crash crash)
            throws SQLException {
        consumer.subscribe(List.of(topic));
        while (!Progress.caughtUp(consumer)) {
            for (ConsumerRecord<String, String> payment : consumer.poll(Progress.POLL_TIME)) {
                consumer.commitSync(Progress.past(payment));
                crash.ifDue(Crash.Moment.AFTER_OFFSET_COMMIT, payment);
                ledger.book(payment.value());
                ledger.commit();
            }
        }
    }
}
