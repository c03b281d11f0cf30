package io.highwater.examples;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Where the transactional example books the payments of a topic. */
record BookingTopic(String servers, String payments) {
    String name() {
        return payments + "-booked";
    }

    /** A successor must have the same. */
    String transactionalId() {
        return payments + "-bookkeeper";
    }

    List<String> read(IsolationLevel isolation) throws ExecutionException, InterruptedException {
        awaitMarkers();
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", servers, "isolation.level", isolation.toString(), "auto.offset.reset", "earliest");
        List<String> bookings = new ArrayList<>();
        try (Consumer<String, String> reader =
                new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            reader.assign(List.of(new TopicPartition(name(), 0)));
            while (!Progress.caughtUp(reader)) {
                reader.poll(Progress.POLL_TIME).forEach(booking -> bookings.add(booking.value()));
            }
        }
        return bookings;
    }

    /** A commit returns once it is decided, which is a moment before readers see it. */
    private void awaitMarkers() throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", servers))) {
            while (state(admin) == TransactionState.PREPARE_COMMIT) {
                Thread.sleep(Progress.POLL_TIME.toMillis());
            }
        }
    }

    private TransactionState state(Admin admin) throws ExecutionException, InterruptedException {
        return admin.describeTransactions(List.of(transactionalId()))
                .description(transactionalId())
                .get()
                .state();
    }
}
