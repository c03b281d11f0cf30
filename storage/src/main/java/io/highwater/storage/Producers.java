package io.highwater.storage;

import io.highwater.metadata.refusal.ErrorCode;
import io.highwater.metadata.refusal.Refusal;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a log's batches say about its idempotent producers, and the rules for their next batches. */
final class Producers {
    /**
     * Counted in the store's running time, not in record timestamps: those are the producers' to choose, and one that
     * writes old events must not be forgotten between a batch and its retry.
     */
    static final long EXPIRY_MILLIS = Duration.ofDays(1).toMillis();

    /**
     * Short-lived producers would fill the heap within a day, so beyond this many, the quietest go sooner. An hour is
     * still thirty times as long as a client with default settings retries a batch.
     */
    static final int CROWD = 100;

    static final long CROWDED_EXPIRY_MILLIS = Duration.ofHours(1).toMillis();

    /** As many as a client may have in flight. */
    private static final int REMEMBERED_BATCHES = 5;

    private record Remembered(int firstSequence, int lastOffsetDelta, long baseOffset, long logAppendTime) {
        int nextSequence() {
            return (firstSequence + lastOffsetDelta + 1) & Integer.MAX_VALUE;
        }
    }

    private static final class Producer {
        final Deque<Remembered> batches = new ArrayDeque<>(REMEMBERED_BATCHES);
        short epoch;
        long lastWriteMillis;
        long lastTimestamp;
        ProducerTransactions transactions = ProducerTransactions.NONE;
        /** Known from a marker alone, and perhaps forgotten before it, in the middle of its epoch. */
        boolean sequenceUnknown;

        ProducerStatus status(long id) {
            return new ProducerStatus(
                    id,
                    epoch,
                    batches.isEmpty() ? -1 : (batches.getLast().nextSequence() - 1) & Integer.MAX_VALUE,
                    lastTimestamp,
                    transactions.coordinatorEpoch(),
                    transactions.markerNumber(),
                    transactions.markerOffset(),
                    transactions.openOffset());
        }
    }

    /** The least recently used comes first. */
    private final Map<Long, Producer> byId = new LinkedHashMap<>(2, 0.75f, true);

    /** Until one was forgotten, an unknown producer is a new one, and its first batch must be its first. */
    private boolean forgotAny;

    /** Of a log whose batches below this offset are unknown. */
    static Producers unknownBelow(long offset) {
        Producers producers = new Producers();
        producers.forgotAny = offset > 0;
        return producers;
    }

    /**
     * Judges a produced batch, and changes nothing.
     *
     * @return where it already stands, if it is a retry
     * @throws Refusal if it may not be appended
     */
    @Nullable
    Appended check(ByteBuffer batch) {
        long id = batch.getLong(BatchFormat.PRODUCER_ID);
        if (id < 0 || BatchFormat.hasAttribute(batch, 0, BatchFormat.CONTROL_BIT)) {
            return null;
        }
        short epoch = batch.getShort(BatchFormat.PRODUCER_EPOCH);
        int sequence = batch.getInt(BatchFormat.BASE_SEQUENCE);
        Producer producer = byId.get(id);
        int expected = 0;
        if (producer == null) {
            expected = forgotAny ? sequence : 0;
        } else if (epoch < producer.epoch) {
            throw new Refusal(
                    ErrorCode.INVALID_PRODUCER_EPOCH,
                    "Producer " + id + " sent epoch " + epoch + ", but has already written with " + producer.epoch
                            + ".");
        } else if (producer.transactions.open() && !BatchFormat.hasAttribute(batch, 0, BatchFormat.TRANSACTIONAL_BIT)) {
            throw new Refusal(
                    ErrorCode.INVALID_TXN_STATE,
                    "Producer " + id + " has an open transaction, and cannot write outside it.");
        } else if (epoch == producer.epoch && producer.batches.isEmpty()) {
            expected = producer.sequenceUnknown ? sequence : 0;
        } else if (epoch == producer.epoch) {
            expected = producer.batches.getLast().nextSequence();
            if (sequence != expected) {
                int delta = batch.getInt(BatchFormat.LAST_OFFSET_DELTA);
                for (Remembered old : producer.batches) {
                    if (old.firstSequence() == sequence && old.lastOffsetDelta() == delta) {
                        return new Appended(old.baseOffset(), old.baseOffset() + delta + 1, old.logAppendTime());
                    }
                }
            }
        }
        if (sequence != expected) {
            throw new Refusal(
                    ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER,
                    "Producer " + id + " sent sequence " + sequence + ", but the next one is " + expected + ".");
        }
        return null;
    }

    /** Takes note of a stored batch, without judging it. */
    void apply(ByteBuffer bytes, int at, long uptimeMillis) {
        long id = bytes.getLong(at + BatchFormat.PRODUCER_ID);
        if (id >= 0) {
            int known = byId.size();
            Producer producer = byId.computeIfAbsent(id, unused -> new Producer());
            short epoch = bytes.getShort(at + BatchFormat.PRODUCER_EPOCH);
            if (epoch != producer.epoch) {
                producer.batches.clear();
            }
            producer.sequenceUnknown = producer.batches.isEmpty()
                    && (byId.size() > known ? forgotAny : producer.sequenceUnknown && epoch == producer.epoch);
            producer.epoch = epoch;
            producer.lastWriteMillis = uptimeMillis;
            producer.lastTimestamp = BatchFormat.maxTimestamp(bytes, at);
            producer.transactions = producer.transactions.with(bytes, at);
            if (!BatchFormat.hasAttribute(bytes, at, BatchFormat.CONTROL_BIT)) {
                if (producer.batches.size() == REMEMBERED_BATCHES) {
                    producer.batches.removeFirst();
                }
                producer.batches.addLast(new Remembered(
                        bytes.getInt(at + BatchFormat.BASE_SEQUENCE),
                        bytes.getInt(at + BatchFormat.LAST_OFFSET_DELTA),
                        BatchFormat.baseOffset(bytes, at),
                        BatchFormat.logAppendTime(bytes, at)));
            }
            forgetExpired(uptimeMillis);
        } else if (EmptyBatches.isFiller(bytes, at)) {
            // It may stand for all the batches of some producer.
            forgotAny = true;
        }
    }

    /** Where the batches begin whose retries would be recognised, markers included. */
    Set<Long> rememberedBaseOffsets() {
        return byId.values().stream()
                .flatMap(producer -> Stream.concat(
                        producer.batches.stream().map(Remembered::baseOffset),
                        Stream.of(producer.transactions.markerOffset())))
                .collect(Collectors.toSet());
    }

    private void forgetExpired(long uptimeMillis) {
        Iterator<Producer> oldestFirst = byId.values().iterator();
        while (oldestFirst.hasNext()) {
            Producer producer = oldestFirst.next();
            if (uptimeMillis - producer.lastWriteMillis
                    <= (byId.size() > CROWD ? CROWDED_EXPIRY_MILLIS : EXPIRY_MILLIS)) {
                return;
            }
            if (!producer.transactions.open()) {
                oldestFirst.remove();
                forgotAny = true;
            }
        }
    }

    /** Forgets those that last wrote before that time and have no open transaction, and returns their ids. */
    List<Long> forgetQuietSince(long uptimeMillis) {
        List<Long> quiet = byId.entrySet().stream()
                .filter(entry -> entry.getValue().lastWriteMillis < uptimeMillis
                        && !entry.getValue().transactions.open())
                .map(Map.Entry::getKey)
                .toList();
        forget(quiet);
        return quiet;
    }

    void forget(List<Long> ids) {
        for (Long id : ids) {
            Producer producer = byId.get(id);
            if (producer != null && !producer.transactions.open()) {
                byId.remove(id);
                forgotAny = true;
            }
        }
    }

    int count() {
        return byId.size();
    }

    boolean knows(long id) {
        return byId.containsKey(id);
    }

    @Nullable
    ProducerStatus status(long id) {
        Producer producer = byId.get(id);
        return producer == null ? null : producer.status(id);
    }

    boolean knowsLastMarkerOf(long id) {
        Producer producer = byId.get(id);
        return !forgotAny || (producer != null && producer.transactions.markerNumber() >= 0);
    }

    List<ProducerStatus> statuses() {
        List<ProducerStatus> statuses = new ArrayList<>(byId.size());
        byId.forEach((id, producer) -> statuses.add(producer.status(id)));
        return statuses;
    }

    Producers copy() {
        Producers copy = new Producers();
        copy.forgotAny = forgotAny;
        byId.forEach((id, producer) -> {
            Producer twin = new Producer();
            twin.epoch = producer.epoch;
            twin.lastWriteMillis = producer.lastWriteMillis;
            twin.lastTimestamp = producer.lastTimestamp;
            twin.transactions = producer.transactions;
            twin.sequenceUnknown = producer.sequenceUnknown;
            twin.batches.addAll(producer.batches);
            copy.byId.put(id, twin);
        });
        return copy;
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeBoolean(forgotAny);
        out.writeInt(byId.size());
        for (Map.Entry<Long, Producer> entry : byId.entrySet()) {
            Producer producer = entry.getValue();
            out.writeLong(entry.getKey());
            out.writeShort(producer.epoch);
            out.writeLong(producer.lastWriteMillis);
            out.writeLong(producer.lastTimestamp);
            producer.transactions.writeTo(out);
            out.writeBoolean(producer.sequenceUnknown);
            out.writeByte(producer.batches.size());
            for (Remembered batch : producer.batches) {
                out.writeInt(batch.firstSequence());
                out.writeInt(batch.lastOffsetDelta());
                out.writeLong(batch.baseOffset());
                out.writeLong(batch.logAppendTime());
            }
        }
    }

    /** Of a log that ends at the offset. */
    static Producers readFrom(ByteBuffer in, long endOffset) {
        Producers producers = new Producers();
        producers.forgotAny = in.get() != 0;
        for (int left = in.getInt(); left > 0; left--) {
            Producer producer = new Producer();
            producers.byId.put(in.getLong(), producer);
            producer.epoch = in.getShort();
            producer.lastWriteMillis = in.getLong();
            producer.lastTimestamp = in.getLong();
            producer.transactions = ProducerTransactions.readFrom(in, endOffset);
            producer.sequenceUnknown = in.get() != 0;
            int batches = in.get();
            Malformed.unless(Malformed.rising(batches, REMEMBERED_BATCHES), "a producer's count of batches");
            for (; batches > 0; batches--) {
                Remembered batch = new Remembered(in.getInt(), in.getInt(), in.getLong(), in.getLong());
                // A retry is acknowledged with these offsets.
                Malformed.unless(
                        Malformed.rising(
                                batch.baseOffset(), batch.baseOffset() + batch.lastOffsetDelta(), endOffset - 1),
                        "a producer's batch");
                producer.batches.add(batch);
            }
        }
        return producers;
    }
}
