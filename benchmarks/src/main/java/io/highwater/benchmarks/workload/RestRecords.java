package io.highwater.benchmarks.workload;

import io.highwater.benchmarks.cluster.Commands;
import io.highwater.benchmarks.cluster.Contender;
import io.highwater.benchmarks.cluster.Footprint;
import io.highwater.benchmarks.cluster.HighwaterCluster;
import io.highwater.benchmarks.cluster.Patience;
import io.highwater.benchmarks.cluster.RoundTopic;
import io.highwater.benchmarks.records.Payloads;
import io.highwater.benchmarks.records.Verifier;
import io.highwater.benchmarks.report.Figures;
import io.highwater.benchmarks.report.Measure;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** Writes and reads text records in batches, over the Kafka protocol and then over REST, with a connection for each partition. */
record RestRecords(int partitions, Map<String, Object> producerSettings) implements Workload {
    private static final int WRITTEN_AT_ONCE = 1_000;
    private static final int READ_AT_ONCE = 4_000;
    private static final byte[] OFFSET = ascii("ffset\":");
    private static final byte[] VALUE = ascii("\"value\":\"");

    private record Pass(double megabytesPerSecond, double adminCpuSecondsPerGigabyte) {}

    @Override
    public WarmUp warmUp() {
        return WarmUp.UNTIL_LEVEL;
    }

    @Override
    public Figures run(Contender contender, Round round) {
        HighwaterCluster cluster = (HighwaterCluster) contender.local().orElseThrow();
        Payloads payloads = round.payloads().asText();
        long maxRecords = round.maxRecords() / 2;
        // A round has four timed parts.
        Duration writing = round.duration().dividedBy(4);

        Pass kafkaWrite;
        try (Writer writer = new Writer(contender.createTopic(partitions), payloads, producerSettings)) {
            kafkaWrite = time(cluster, () -> write(writer, writing, maxRecords));
            if (round.reported()) {
                writer.verify();
            }
        }
        Commands.syncDisks();

        RoundTopic topic = contender.createTopic(partitions);
        AtomicLong written = new AtomicLong();
        Pass restWrite = time(cluster, () -> {
            long endNanos = System.nanoTime() + writing.toNanos();
            onEachPartition(
                    cluster,
                    (rest, partition) -> write(
                            rest,
                            topic,
                            partition,
                            payloads,
                            written,
                            () -> System.nanoTime() < endNanos && written.get() < maxRecords));
            return written.get();
        });
        Commands.syncDisks();

        // Both read what REST wrote, and both check every record while the clock runs.
        Verifier byKafka = Verifier.exactlyOnce(payloads, written.get(), partitions);
        Pass kafkaRead;
        try (Reader reader = new Reader(topic)) {
            kafkaRead = time(cluster, () -> {
                reader.readToEnd(record -> byKafka.accept(record.partition(), record.offset(), record.value()));
                return written.get();
            });
        }
        byKafka.finish();
        Verifier byRest = Verifier.exactlyOnce(payloads, written.get(), partitions);
        Pass restRead = time(cluster, () -> {
            onEachPartition(cluster, (rest, partition) -> read(rest, topic, partition, byRest));
            return written.get();
        });
        byRest.finish();
        return compare(compare(new Figures(), "writes", kafkaWrite, restWrite), "reads", kafkaRead, restRead);
    }

    private static Figures compare(Figures figures, String what, Pass kafka, Pass rest) {
        return figures.with(new Measure.Rate(what + " by the Kafka protocol, MB/s"), kafka.megabytesPerSecond())
                .with(new Measure.Rate(what + " by REST, MB/s"), rest.megabytesPerSecond())
                .with(what + ", REST / Kafka protocol", rest.megabytesPerSecond() / kafka.megabytesPerSecond())
                .with(what + ", admin API's CPU, s/GB", rest.adminCpuSecondsPerGigabyte());
    }

    private static Pass time(HighwaterCluster cluster, LongSupplier transfer) {
        Duration cpu = Footprint.cpuTime(cluster.admin());
        long startNanos = System.nanoTime();
        long bytes = transfer.getAsLong() * Payloads.SIZE_BYTES;
        return new Pass(
                Meter.megabytesPerSecond(bytes, Duration.ofNanos(System.nanoTime() - startNanos)),
                Meter.secondsPerGigabyte(
                        bytes, Footprint.cpuTime(cluster.admin()).minus(cpu)));
    }

    private void onEachPartition(HighwaterCluster cluster, ObjIntConsumer<RestConnection> work) {
        Patience.get(
                "the REST clients",
                CompletableFuture.allOf(IntStream.range(0, partitions)
                        .mapToObj(partition -> Threads.start(() -> {
                            try (RestConnection rest = new RestConnection(cluster.adminUri())) {
                                work.accept(rest, partition);
                            }
                        }))
                        .toArray(CompletableFuture<?>[]::new)));
    }

    private static long write(Writer writer, Duration duration, long maxRecords) {
        long untimed = writer.sent();
        long endNanos = System.nanoTime() + duration.toNanos();
        do {
            for (int i = 0; i < WRITTEN_AT_ONCE; i++) {
                writer.send();
            }
        } while (System.nanoTime() < endNanos && writer.sent() < maxRecords);
        writer.flush();
        return writer.sent() - untimed;
    }

    private static void write(
            RestConnection rest,
            RoundTopic topic,
            int partition,
            Payloads payloads,
            AtomicLong numbers,
            BooleanSupplier more) {
        byte[] before = ascii("{\"partition\":" + partition + ",\"value\":\"");
        byte[] after = ascii("\"},");
        ByteBuffer body =
                ByteBuffer.allocate((WRITTEN_AT_ONCE + 1) * (before.length + Payloads.SIZE_BYTES + after.length));
        do {
            long first = numbers.getAndAdd(WRITTEN_AT_ONCE);
            body.clear().put(ascii("{\"records\":["));
            for (int i = 0; i < WRITTEN_AT_ONCE; i++) {
                payloads.fill(first + i, body.put(before));
                body.put(after);
            }
            body.position(body.position() - 1).put(ascii("]}")).flip();
            rest.send("POST", "/api/v1/topics/" + topic.name() + "/records", body)
                    .expect(200);
        } while (more.getAsBoolean());
    }

    private static void read(RestConnection rest, RoundTopic topic, int partition, Verifier verifier) {
        byte[] value = new byte[Payloads.SIZE_BYTES];
        long next = 0;
        for (long from = -1; from < next; ) {
            from = next;
            rest.ask("/api/v1/topics/" + topic.name() + "/partitions/" + partition + "/records?limit=" + READ_AT_ONCE
                    + "&offset=" + from);
            ByteBuffer page = rest.expect(200).body();
            synchronized (verifier) {
                // Each record's offset, and then nextOffset, is the one that follows the record before.
                while (skipPast(page, OFFSET) && number(page) == next && skipPast(page, VALUE)) {
                    verifier.accept(partition, next++, page.get(value).get() == '"' ? value : null);
                }
            }
            byte[] end = ascii(":" + next + "}");
            if (page.hasRemaining() || !page.position(page.limit() - end.length).equals(ByteBuffer.wrap(end))) {
                throw rest.wrong("does not go on with offset " + next);
            }
        }
    }

    private static boolean skipPast(ByteBuffer page, byte[] word) {
        byte[] bytes = page.array();
        int base = page.arrayOffset();
        for (int at = page.position(); at <= page.limit() - word.length; at++) {
            int from = base + at;
            if (bytes[from] == word[0] && Arrays.equals(bytes, from, from + word.length, word, 0, word.length)) {
                page.position(at + word.length);
                return true;
            }
        }
        return false;
    }

    private static long number(ByteBuffer page) {
        long number = 0;
        for (byte digit = page.get(); digit >= '0' && digit <= '9'; digit = page.get()) {
            number = 10 * number + digit - '0';
        }
        return number;
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
