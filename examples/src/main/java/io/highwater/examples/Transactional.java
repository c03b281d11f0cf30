package io.highwater.examples;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Writes the booking to another topic, and commits the offset in the same transaction. A crash keeps both or neither. */
final class Transactional {
    private Transactional() {}

    static void consume(Consumer<String, String> consumer, String topic, BookingTopic bookings, Crash crash) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", bookings.servers(), "transactional.id", bookings.transactionalId());
        try (Producer<String, String> producer =
                new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            // This fences a predecessor, and aborts the transaction that it left open.
            producer.initTransactions();
            consumer.subscribe(List.of(topic));
            while (!Progress.caughtUp(consumer)) {
                for (ConsumerRecord<String, String> payment : consumer.poll(Progress.POLL_TIME)) {
                    producer.beginTransaction();
                    producer.send(new ProducerRecord<>(bookings.name(), payment.value()));
                    producer.sendOffsetsToTransaction(Progress.past(payment), consumer.groupMetadata());
                    // So that the commit cannot overtake the booking, and the crash finds it in the log.
                    producer.flush();
                    crash.ifDue(Crash.Moment.BEFORE_TRANSACTION_COMMIT, payment);
                    producer.commitTransaction();
                    crash.ifDue(Crash.Moment.AFTER_TRANSACTION_COMMIT, payment);
                }
            }
        }
    }
}
