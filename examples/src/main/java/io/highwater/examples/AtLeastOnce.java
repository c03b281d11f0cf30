package io.highwater.examples;

import java.sql.SQLException;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Commits the offset last. A crash before that repeats the payment. */
final class AtLeastOnce {
    private AtLeastOnce() {}

    static void consume(Consumer<String, String> consumer, String topic, Ledger ledger, Crash crash)
            throws SQLException {
        consumer.subscribe(List.of(topic));
        while (!Progress.caughtUp(consumer)) {
            for (ConsumerRecord<String, String> payment : consumer.poll(Progress.POLL_TIME)) {
                ledger.book(payment.value());
                ledger.commit();
                crash.ifDue(Crash.Moment.AFTER_DATABASE_COMMIT, payment);
                consumer.commitSync(Progress.past(payment));
            }
        }
    }
}
