package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.records.Verifier;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Metric;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Producers that share a topic each write a record to two of its partitions and commit, over and over. */
record Transactions(int partitions, int producers) implements Workload {
    private static final int RECORDS_PER_TRANSACTION = 2;

    @Override
    public Figures run(Contender contender, Round round) {
        RoundTopic topic = contender.createTopic(partitions);
        List<Transactor> transactors = IntStream.range(0, producers)
                .mapToObj(number -> new Transactor(topic, (byte) number, round.payloads()))
                .toList();
        double perSecond = ClosedLoop.stepsPerSecond("transactions", transactors, Transactor::commit, round.duration());
        if (round.reported()) {
            verify(topic, transactors, round.payloads());
        }
        return new Figures().with(Metric.TRANSACTIONS, perSecond);
    }

    private void verify(RoundTopic topic, List<Transactor> transactors, Payloads payloads) {
        List<Verifier> verifiers = transactors.stream()
                .map(one -> Verifier.exactlyOnce(payloads, one.sent, partitions))
                .toList();
        try (Reader reader = new Reader(topic, Map.of(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed"))) {
            // By count and not to the end, because the last markers may still be on their way.
            reader.read(
                    transactors.stream().mapToLong(one -> one.sent).sum(),
                    record ->
                            verifiers.get(record.key()[0]).accept(record.partition(), record.offset(), record.value()));
        }
        verifiers.forEach(Verifier::finish);
    }

    private static final class Transactor {
        private final RoundTopic topic;
        private final byte[] key;
        private final Payloads payloads;
        private final KafkaProducer<byte[], byte[]> producer;
        private final byte[] value = new byte[Payloads.SIZE_BYTES];
        private long sent;

        /** Writes to every partition first, so that connecting and finding the coordinator are not timed. */
        Transactor(RoundTopic topic, byte number, Payloads payloads) {
            this.topic = topic;
            this.key = new byte[] {number};
            this.payloads = payloads;
            producer = topic.contender()
                    .producer(Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, topic.name() + "-" + number));
            producer.initTransactions();
            while (sent < topic.partitionCount()) {
                commit();
            }
        }

        /** Throws unless every record was written. */
        void commit() {
            producer.beginTransaction();
            for (int i = 0; i < RECORDS_PER_TRANSACTION; i++) {
                int partition = (int) ((key[0] + sent) % topic.partitionCount());
                payloads.fill(sent++, value);
                producer.send(new ProducerRecord<>(topic.name(), partition, key, value));
            }
            // Otherwise the client's commit can overtake its records: see docs/transactions.md.
            producer.flush();
            producer.commitTransaction();
        }
    }
}
