package io.highwater.systemtests.chaos;

import io.highwater.systemtests.chaos.Attempt.End;
import io.highwater.systemtests.support.KafkaClients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionAbortableException;

/**
 * Works through its transfers in transactions. Like a consume-transform-produce loop, it commits its place among them
 * as a group's offset in the same transaction, and goes on from that offset whenever a transaction did not commit.
 */
final class Teller {
    /** What a producer is told when its transaction has timed out, or when it is fenced. */
    private static final Set<Class<?>> ENDED = Set.of(
            ProducerFencedException.class,
            InvalidProducerEpochException.class,
            InvalidTxnStateException.class,
            TransactionAbortableException.class);

    private static final TopicPartition PLACE = new TopicPartition(Shape.BANK, 0);
    private static final int MAX_TRANSFERS = 3;

    /**
     * @param abandons whether it leaves some transactions to time out, which holds every reader back for that long
     * @param settings the producer's
     */
    record Habits(boolean abandons, Map<String, ?> settings) {}

    private final int id;
    private final Habits habits;
    private final SplittableRandom random;
    private final KafkaClients clients;

    /** This and the next are guarded by this. */
    private final List<Attempt> attempts = new ArrayList<>();

    private final List<String> errors = new ArrayList<>();
    private int abandonedIds;
    private volatile long place;
    private volatile boolean stopping;

    Teller(int id, Habits habits, long seed, KafkaClients clients) {
        this.id = id;
        this.habits = habits;
        this.random = new SplittableRandom(seed + id);
        this.clients = clients;
    }

    /** Works until stopped, and ends with no transaction open. */
    void run(Duration pace) throws InterruptedException {
        KafkaConsumer<byte[], byte[]> group = clients.consumer(
                Map.of("group.id", "teller-" + id, "enable.auto.commit", false, "request.timeout.ms", 2000));
        try (Shift shift = new Shift(group)) {
            for (int number = 0; !stopping; number++) {
                shift.transact(number, pace);
            }
            readPlace(group);
        } finally {
            Thread.interrupted();
            group.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    void stop() {
        stopping = true;
    }

    int id() {
        return id;
    }

    long place() {
        return place;
    }

    synchronized List<Attempt> attempts() {
        return List.copyOf(attempts);
    }

    synchronized List<String> errors() {
        return List.copyOf(errors);
    }

    /** The teller at work, with the producer that it has at the moment. */
    private final class Shift implements AutoCloseable {
        private final KafkaConsumer<byte[], byte[]> group;
        private KafkaProducer<byte[], byte[]> producer = start();
        private long endNanos;

        Shift(KafkaConsumer<byte[], byte[]> group) {
            this.group = group;
        }

        void transact(int number, Duration pace) throws InterruptedException {
            List<Transfer> transfers = LongStream.range(place, place + random.nextInt(1, MAX_TRANSFERS + 1))
                    .mapToObj(next -> new Transfer(id, next))
                    .toList();
            List<Posting> postings = new Attempt(id, number, transfers, End.UNKNOWN, 0).postings();
            End end = attempt(postings, place + transfers.size(), pace);
            synchronized (Teller.this) {
                attempts.add(new Attempt(id, number, transfers, end, endNanos));
            }
            if (end == End.COMMITTED) {
                place += transfers.size();
                return;
            }
            if (end == End.ABANDONED) {
                // A successor with the same id would abort the transaction before its timeout does.
                abandonedIds++;
            }
            if (end == End.ABANDONED || end == End.UNKNOWN || end == End.FAILED) {
                close();
                producer = start();
            }
            readPlace(group);
        }

        /** The pause comes between a debit and its credit, so that faults mostly meet half a transfer. */
        private End attempt(List<Posting> postings, long nextPlace, Duration pace) throws InterruptedException {
            End ifItFails = End.FAILED;
            int dice = random.nextInt(100);
            Posting last = postings.get(postings.size() - 1);
            try {
                producer.beginTransaction();
                postings.subList(0, postings.size() - 1).forEach(posting -> send(producer, posting));
                producer.sendOffsetsToTransaction(
                        Map.of(PLACE, new OffsetAndMetadata(nextPlace)), group.groupMetadata());
                Thread.sleep(pace.toMillis());
                if (dice < 2 && habits.abandons()) {
                    return End.ABANDONED;
                }
                if (dice < 4) {
                    return playZombie(last);
                }
                send(producer, last);
                // Otherwise an abort would drop the last record unsent, and a commit could overtake it.
                producer.flush();
                if (dice < 15) {
                    producer.abortTransaction();
                    return End.ABORTED;
                }
                ifItFails = End.UNKNOWN;
                endNanos = System.nanoTime();
                producer.commitTransaction();
                return End.COMMITTED;
            } catch (KafkaException e) {
                judge(e);
                return ifItFails;
            }
        }

        private End playZombie(Posting last) {
            KafkaProducer<byte[], byte[]> zombie = producer;
            producer = start();
            try {
                // Half of them go straight to the commit, since a refused write would keep the client from asking.
                if (random.nextBoolean()) {
                    send(zombie, last);
                }
                zombie.commitTransaction();
                return End.ZOMBIE_COMMITTED;
            } catch (KafkaException e) {
                judge(e);
                return End.FENCED;
            } finally {
                zombie.close(Duration.ZERO);
            }
        }

        @Override
        public void close() {
            producer.close(Duration.ZERO);
        }
    }

    /** When this returns, every earlier transaction of the id is decided. */
    private KafkaProducer<byte[], byte[]> start() {
        Map<String, Object> settings = new HashMap<>(habits.settings());
        settings.put("transactional.id", "teller-" + id + "-" + abandonedIds);
        while (true) {
            KafkaProducer<byte[], byte[]> producer = clients.producer(settings);
            try {
                producer.initTransactions();
                return producer;
            } catch (KafkaException e) {
                producer.close(Duration.ZERO);
                if (!(e instanceof TimeoutException)) {
                    throw e;
                }
            }
        }
    }

    /** The client asks for a stable offset, so this waits for any transaction that has one pending. */
    private void readPlace(KafkaConsumer<byte[], byte[]> group) {
        while (true) {
            try {
                OffsetAndMetadata committed = group.committed(Set.of(PLACE)).get(PLACE);
                place = committed == null ? 0 : committed.offset();
                return;
            } catch (TimeoutException e) {
                // The run's own limits end a wait that is too long.
            }
        }
    }

    private synchronized void judge(KafkaException error) {
        if (error instanceof InterruptException) {
            throw error;
        }
        for (Throwable cause = error; cause instanceof Exception known; cause = cause.getCause()) {
            if (ENDED.contains(known.getClass()) || Outcome.of(known) instanceof Outcome.Unknown) {
                return;
            }
        }
        errors.add("teller %d got %s, caused by %s".formatted(id, error, error.getCause()));
    }

    private static void send(KafkaProducer<byte[], byte[]> producer, Posting posting) {
        producer.send(new ProducerRecord<>(Shape.BANK, posting.partition(), null, posting.value()));
    }
}
