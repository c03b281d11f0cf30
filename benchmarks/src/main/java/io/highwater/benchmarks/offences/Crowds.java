package io.highwater.benchmarks.offences;

import io.highwater.benchmarks.cluster.Patience;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.record.internal.CompressionType;

/** Many connections that together want more than a broker has. Each method keeps them up until {@code meanwhile} ends. */
final class Crowds {
    private static final int BATCH_BYTES = 900_000;

    /** Enough for the oldest to have left the broker's memory. */
    private static final int BACKLOG_BATCHES = 80;

    private Crowds() {}

    /** Half have sent nothing, and half stop within their first request. */
    static void idle(Target target, Runnable meanwhile) {
        byte[] request = Requests.produce(target, 500);
        try (Crowd crowd = new Crowd(target)) {
            for (int i = 0; i < 5_000; i++) {
                crowd.connect().send(Arrays.copyOf(request, i % 2 * (1 + i % 500)));
            }
            meanwhile.run();
        }
    }

    static void halfSent(Target target, Runnable meanwhile) {
        byte[] huge = ByteBuffer.allocate(20 << 20).putInt(40 << 20).array();
        byte[] large = Arrays.copyOf(Requests.produce(target, BATCH_BYTES), BATCH_BYTES - 1000);
        AtomicInteger dropped = new AtomicInteger();
        try (Crowd crowd = new Crowd(target)) {
            for (int i = 0; i < 200; i++) {
                byte[] part = i < 2 ? huge : large;
                crowd.start(peer -> {
                    peer.send(part);
                    peer.receive();
                    dropped.incrementAndGet();
                });
            }
            Patience.until("the broker to drop a half-sent request", () -> dropped.get() > 0);
            meanwhile.run();
        }
    }

    /** They ask for records from memory and from disk, and some for megabytes of settings. */
    static void neverReading(Target target, Runnable meanwhile) {
        long endOffset = 0;
        byte[] batch = Requests.produce(target, BATCH_BYTES);
        try (Peer writer = new Peer(target)) {
            for (int i = 0; i < BACKLOG_BATCHES; i++) {
                writer.send(batch);
                endOffset = Requests.produced(writer.receive().orElseThrow()).baseOffset() + 1;
            }
        }
        byte[] settings = Requests.describeConfigs(target, 1_000);
        AtomicInteger dropped = new AtomicInteger();
        try (Crowd crowd = new Crowd(target)) {
            for (int i = 0; i < 200; i++) {
                byte[] request =
                        i % 10 == 0 ? settings : Requests.fetch(target, endOffset - 1 - i % BACKLOG_BATCHES, 1);
                crowd.start(peer -> {
                    while (peer.send(request)) {
                        Patience.pause(Duration.ofMillis(100));
                    }
                    dropped.addAndGet(request == settings ? 0 : 1);
                });
            }
            Patience.until("the broker to drop a consumer that does not read", () -> dropped.get() > 0);
            meanwhile.run();
        }
    }

    static void flatOut(Target target, Runnable meanwhile) {
        byte[] batch = Requests.produce(target, BATCH_BYTES);
        AtomicInteger acknowledged = new AtomicInteger();
        try (Crowd crowd = new Crowd(target)) {
            for (int i = 0; i < 50; i++) {
                crowd.start(peer ->
                        pipeline(peer, batch, answer -> acknowledged.addAndGet(answer.errorCode() == 0 ? 1 : 0)));
            }
            Patience.until("the flood to be acknowledged", () -> acknowledged.get() >= 100);
            meanwhile.run();
        }
    }

    static void unpacking(Target target, Runnable meanwhile) {
        byte[] batch = Requests.produce(target, DenseBatches.of(CompressionType.ZSTD));
        AtomicInteger refused = new AtomicInteger();
        try (Crowd crowd = new Crowd(target)) {
            for (int i = 0; i < 8; i++) {
                crowd.start(peer -> pipeline(peer, batch, answer -> refused.incrementAndGet()));
            }
            Patience.until("a dense batch to be refused", () -> refused.get() > 0);
            meanwhile.run();
        }
    }

    /** Keeps five requests in flight, as clients do, until the connection closes. */
    private static void pipeline(Peer peer, byte[] request, Consumer<PartitionProduceResponse> answers) {
        for (int sent = 1; peer.send(request); sent++) {
            if (sent >= 5) {
                peer.receive().map(Requests::produced).ifPresent(answers);
            }
        }
    }
}
