package io.highwater.examples;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** One consumer in a JVM of its own, so that it can really crash. Its group has the name of its topic. */
record ConsumerProcess(Delivery delivery, String servers, String topic, Path ledgerDirectory) {

    /** Returns once the process has crashed as planned or, with {@link Crash#NEVER}, has read everything. */
    void run(Crash crash) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ConsumerProcess.class.getName(),
                        delivery.name(),
                        servers,
                        topic,
                        ledgerDirectory.toString(),
                        crash.moment().name(),
                        crash.payment())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            int expected = crash.equals(Crash.NEVER) ? 0 : Crash.EXIT_CODE;
            if (!process.waitFor(2, TimeUnit.MINUTES) || process.exitValue() != expected) {
                throw new IOException("The consumer did not end with exit code " + expected + ": " + process);
            }
        } finally {
            process.destroyForcibly();
        }
    }

    BookingTopic bookingTopic() {
        return new BookingTopic(servers, topic);
    }

    public static void main(String[] arguments) throws SQLException {
        String topic = arguments[2];
        Crash crash = new Crash(Crash.Moment.valueOf(arguments[4]), arguments[5]);
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                arguments[1],
                "group.id",
                topic,
                // A successor with the same instance id takes over at once, not after the session's 45 s.
                "group.instance.id",
                "bookkeeper",
                "enable.auto.commit",
                false,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest");
        Consumer<String, String> consumer =
                new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
        try (Ledger ledger = new Ledger(Path.of(arguments[3]))) {
            switch (Delivery.valueOf(arguments[0])) {
                case AT_MOST_ONCE -> AtMostOnce.consume(consumer, topic, ledger, crash);
                case AT_LEAST_ONCE -> AtLeastOnce.consume(consumer, topic, ledger, crash);
                case EXACTLY_ONCE -> ExactlyOnce.consume(consumer, topic, ledger, crash);
                case TRANSACTIONAL ->
                    Transactional.consume(consumer, topic, new BookingTopic(arguments[1], topic), crash);
            }
        } finally {
            consumer.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        }
    }
}
