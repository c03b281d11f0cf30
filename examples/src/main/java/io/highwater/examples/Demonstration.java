package io.highwater.examples;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.h2.tools.DeleteDbFiles;

/** Writes five payments to a new topic, lets a consumer crash over them and a successor finish, and shows the ledger. */
public final class Demonstration {
    private static final List<String> PAYMENTS = List.of("A", "B", "C", "D", "E");
    private static final String USAGE =
            "Usage: java -jar examples.jar at-most-once|at-least-once|exactly-once|transactional [BOOTSTRAP_SERVERS]";

    private Demonstration() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, SQLException {
        Optional<Delivery> delivery = Stream.of(Delivery.values())
                .filter(kind -> arguments.length > 0 && kind.toString().equals(arguments[0]))
                .findFirst();
        if (delivery.isEmpty() || arguments.length > 2) {
            System.err.println(USAGE);
            System.exit(2);
        }
        String servers = arguments.length == 2 ? arguments[1] : "127.0.0.1:9092";
        try {
            run(delivery.orElseThrow(), servers, System.out);
        } catch (ExecutionException | KafkaException e) {
            System.err.println("The cluster at " + servers + " cannot be used: "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage()
                    + "\nStart one with bin/cluster up, or give its address.");
            System.exit(1);
        }
    }

    private static void run(Delivery delivery, String servers, PrintStream out)
            throws ExecutionException, IOException, InterruptedException, SQLException {
        String topic = "payments-" + UUID.randomUUID();
        Map<String, Object> settings =
                Map.of("bootstrap.servers", servers, "request.timeout.ms", 10_000, "default.api.timeout.ms", 10_000);
        List<String> topics = delivery == Delivery.TRANSACTIONAL
                ? List.of(topic, new BookingTopic(servers, topic).name())
                : List.of(topic);
        try (Admin admin = Admin.create(settings)) {
            admin.createTopics(topics.stream()
                            .map(name -> new NewTopic(name, Optional.of(1), Optional.empty()))
                            .toList())
                    .all()
                    .get();
            Path directory = Files.createTempDirectory("ledger");
            try {
                write(servers, topic);
                out.println("Written: " + String.join(" ", PAYMENTS));
                consume(new ConsumerProcess(delivery, servers, topic, directory), out);
                admin.deleteConsumerGroups(List.of(topic)).all().get();
            } finally {
                DeleteDbFiles.execute(directory.toString(), null, true);
                Files.delete(directory);
                admin.deleteTopics(topics).all().get();
            }
        }
    }

    private static void write(String servers, String topic) throws ExecutionException, InterruptedException {
        try (Producer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", servers), new StringSerializer(), new StringSerializer())) {
            for (String payment : PAYMENTS) {
                producer.send(new ProducerRecord<>(topic, payment)).get();
            }
        }
    }

    private static void consume(ConsumerProcess consumer, PrintStream out)
            throws ExecutionException, IOException, InterruptedException, SQLException {
        for (Crash crash : consumer.delivery().crashes()) {
            consumer.run(crash);
            String moment = crash.moment().name().toLowerCase(Locale.ROOT).replace('_', ' ');
            out.println("A consumer crashed at " + crash.payment() + ", " + moment + ". Booked: " + booked(consumer));
        }
        consumer.run(Crash.NEVER);
        out.println("Its successor read to the end. Booked: " + booked(consumer));
        if (consumer.delivery() == Delivery.TRANSACTIONAL) {
            out.println("A reader without read_committed sees: "
                    + String.join(" ", consumer.bookingTopic().read(IsolationLevel.READ_UNCOMMITTED)));
        }
    }

    private static String booked(ConsumerProcess consumer)
            throws ExecutionException, InterruptedException, SQLException {
        if (consumer.delivery() == Delivery.TRANSACTIONAL) {
            return String.join(" ", consumer.bookingTopic().read(IsolationLevel.READ_COMMITTED));
        }
        try (Ledger ledger = new Ledger(consumer.ledgerDirectory())) {
            return String.join(" ", ledger.bookings());
        }
    }
}
