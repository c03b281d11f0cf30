package io.highwater.broker.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.broker.fetch.FetchListener.SessionError;
import io.highwater.broker.route.FakeBroker;
import io.highwater.broker.route.FakePartition;
import io.highwater.broker.route.TopicAccess;
import io.highwater.broker.route.TopicRef;
import io.highwater.metadata.refusal.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FetcherTest {
    private static final int ANY_SIZE = 1 << 20;
    private static final long WAIT_MILLIS = 500;

    private final FakeBroker broker = new FakeBroker();
    private final List<FakePartition> logs = broker.createTopic("t", 300);
    private final SessionSlots slots = new SessionSlots(400, 7);
    private int roomBytes = ANY_SIZE;
    private final Reader reader = new Reader();

    @Test
    void recordsAboveTheHighWatermarkAreNeitherShownNorOutOfRange() {
        logs.get(1).commit(10);
        logs.get(1).append(10, 10);

        assertThat(reader.open(Map.of(1, 0L)).served).isEqualTo(Map.of(1, 1L));
        assertThat(reader.open(Map.of(1, 3L)).answered).isFalse();
        broker.pass(WAIT_MILLIS);
        assertThat(reader.answered).isTrue();
        assertThat(reader.errors).isEmpty();
        assertThat(reader.open(Map.of(1, 4L)).errors).containsExactly(ErrorCode.OFFSET_OUT_OF_RANGE);
    }

    @Test
    void aWaitingFetchHearsAtOnceThatItsOffsetWasDeleted() {
        logs.get(1).commit(10, 10);
        reader.minBytes = 100;
        assertThat(reader.open(Map.of(1, 0L)).answered).isFalse();

        new OffsetLookups(broker).deleteBefore("t", 1, 1, 1_000);
        broker.settle();

        assertThat(reader.errors).containsExactly(ErrorCode.OFFSET_OUT_OF_RANGE);
    }

    @Test
    void aFetchInASessionLooksOnlyAtThePartitionsThatChanged() {
        reader.open(firstPartitions(300));
        broker.pass(WAIT_MILLIS);
        int before = broker.probes();

        reader.next(Map.of());
        logs.get(200).commit(10);
        broker.settle();

        assertThat(reader.served).isEqualTo(Map.of(200, 1L));
        assertThat(reader.mentioned).containsExactly(200);
        assertThat(broker.probes() - before).isLessThan(5);
    }

    @Test
    void aLargeBatchGetsItsTurnBesidePartitionsThatAlwaysHaveRecords() {
        reader.maxBytes = 100;
        logs.get(0).commit(10, 10, 10, 10, 10, 10);
        logs.get(1).commit(5000);

        assertThat(reader.open(firstPartitions(2)).served).isEqualTo(Map.of(0, 6L));
        logs.get(0).commit(10);
        assertThat(reader.next(Map.of(0, 6L)).served).isEqualTo(Map.of(1, 1L));
        assertThat(reader.next(Map.of(1, 1L)).served).isEqualTo(Map.of(0, 7L));
    }

    @Test
    void waitingForAMinimumHoldsNoRecordsAndReadsNoneMoreThanTwice() {
        reader.minBytes = 1000;
        reader.open(firstPartitions(2));
        for (int i = 1; i < 100; i++) {
            logs.get(1).commit(10);
            broker.settle();
            assertThat(reader.answered).isFalse();
            assertThat(logs.get(1).unreleased()).isZero();
        }
        logs.get(0).commit(10);
        broker.settle();

        assertThat(reader.served).isEqualTo(Map.of(0, 1L, 1, 99L));
        assertThat(logs.get(1).bytesRead()).isEqualTo(2 * 990);
    }

    @Test
    void whenTimeIsUpWhatThereIsIsSent() {
        reader.minBytes = 1000;
        logs.get(2).commit(10);
        reader.open(firstPartitions(3));

        broker.pass(WAIT_MILLIS - 1);
        assertThat(reader.answered).isFalse();
        broker.pass(1);
        assertThat(reader.served).isEqualTo(Map.of(2, 1L));
    }

    @Test
    void aFetchWaitsForReplyMemoryAndShrinksToWhatItGets() {
        logs.get(0).commit(10, 10, 10);
        roomBytes = 0;
        assertThat(reader.open(firstPartitions(1)).answered).isFalse();

        roomBytes = 20;
        broker.pass(50);

        assertThat(reader.served).isEqualTo(Map.of(0, 2L));
        assertThat(roomBytes).isEqualTo(20);
    }

    @Test
    void readsFromDiskOverlapAsFarAsTheLimitHasRoomForAll() {
        List<FakePartition> cold = openOnDisk(250, 10, 10, 10);
        assertThat(cold).map(FakePartition::diskReadsUnderWay).containsExactly(1, 1, 0);

        finishInTurn(cold.get(1), cold.get(0), cold.get(2));

        assertThat(reader.served).hasSize(3);
    }

    @Test
    void aFirstBatchBeyondItsLimitTakesTheRoomOfReadsThatStartedAhead() {
        List<FakePartition> cold = openOnDisk(300, 280, 50, 20);

        finishInTurn(cold.get(0), cold.get(1), cold.get(2));

        assertThat(reader.served).containsOnlyKeys(logs.indexOf(cold.get(0)), logs.indexOf(cold.get(2)));
        assertThat(cold.get(1).unreleased()).isZero();
    }

    @Test
    void aLargeBatchThatWasReadAheadIsServedOnceThoseBeforeItHaveGivenNothing() {
        logs.get(0).loseRecords();
        List<FakePartition> cold = openOnDisk(300, 10, 5000, 5000);

        finishInTurn(cold.get(0), cold.get(1), cold.get(2));

        assertThat(reader.served).containsOnlyKeys(logs.indexOf(cold.get(1)));
        assertThat(cold).allMatch(log -> log.diskReadsUnderWay() == 0 && log.unreleased() == 0);
    }

    /** Fetches up to 100 bytes each from partitions of one shard, which have a batch each on disk. */
    private List<FakePartition> openOnDisk(int maxBytes, int... batchSizes) {
        List<FakePartition> cold = new ArrayList<>();
        Map<Integer, Long> offsets = new LinkedHashMap<>();
        for (int size : batchSizes) {
            int index = cold.size() * 3;
            cold.add(logs.get(index));
            logs.get(index).commit(size);
            logs.get(index).moveToDisk();
            offsets.put(index, 0L);
        }
        reader.maxBytes = maxBytes;
        reader.partitionBytes = 100;
        reader.open(offsets);
        return cold;
    }

    private void finishInTurn(FakePartition... cold) {
        for (FakePartition log : cold) {
            log.finishDiskReads();
            broker.settle();
        }
    }

    @Test
    void closingDuringADiskReadLeavesNothingBehind() {
        logs.get(0).commit(10);
        logs.get(1).commit(10);
        logs.get(1).moveToDisk();
        reader.open(firstPartitions(300));

        reader.fetcher.close();
        broker.settle();
        logs.get(1).finishDiskReads();
        broker.settle();

        assertThat(reader.dropped).isTrue();
        assertThat(logs).allMatch(log -> log.unreleased() == 0 && log.watcherCount() == 0);
        assertThat(roomBytes).isEqualTo(ANY_SIZE);
        assertThat(slots.resize(0, 400)).isTrue();
    }

    @Test
    void pastTheBoundOnSessionsAConsumerIsServedWithoutOne() {
        logs.get(0).commit(10);
        assertThat(reader.open(firstPartitions(300)).sessionId).isNotZero();

        Reader second = new Reader().open(firstPartitions(101));
        assertThat(second.served).isEqualTo(Map.of(0, 1L));
        assertThat(second.sessionId).isZero();
        assertThat(logs.get(0).watcherCount()).isEqualTo(1);

        assertThat(second.open(firstPartitions(100)).sessionId).isNotZero();
        assertThat(second.next(Map.of(100, 0L)).refusal).isEqualTo(SessionError.FETCH_SESSION_ID_NOT_FOUND);
    }

    @Test
    void aSessionByNameHearsOfADeletionBeforeItSeesTheNewTopic() {
        reader.open(Map.of(1, 0L));

        broker.deleteTopic("t");
        broker.createTopic("t", 2).get(1).commit(10);
        broker.settle();

        assertThat(reader.errors).containsExactly(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(reader.next(Map.of()).served).isEqualTo(Map.of(1, 1L));
    }

    @Test
    void howeverCommitsAndHandOffsInterleaveNoRecordIsLeftUnfetched() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<FakePartition> partitions = broker.createTopic("s" + seed, 5);
            Reader racing = new Reader();
            racing.topic = "s" + seed;
            racing.maxBytes = 1 + random.nextInt(100);
            racing.minBytes = seed % 2 == 0 ? 1 : 30;
            Map<Integer, Long> read = new HashMap<>(firstPartitions(5));
            racing.send(FetchOrder.NEW_SESSION, read);
            for (int step = 0; step < 2000; step++) {
                if (step < 300 && random.nextInt(4) == 0) {
                    partitions.get(random.nextInt(5)).commit(10);
                }
                // With a minimum of one byte no time passes, so a lost wake-up would go unrepaired.
                if (!broker.step() && racing.minBytes > 1 && random.nextInt(5) == 0) {
                    broker.pass(WAIT_MILLIS);
                }
                if (racing.answered) {
                    read.putAll(racing.served);
                    racing.send(racing.epoch + 1, Map.copyOf(racing.served));
                }
            }
            for (int index = 0; index < 5; index++) {
                assertThat(read.get(index))
                        .as("seed %d", seed)
                        .isEqualTo(partitions.get(index).highWatermark());
            }
            racing.fetcher.close();
            broker.settle();
            assertThat(partitions).allMatch(log -> log.unreleased() == 0 && log.watcherCount() == 0);
        }
    }

    private static Map<Integer, Long> firstPartitions(int count) {
        Map<Integer, Long> offsets = new TreeMap<>();
        IntStream.range(0, count).forEach(index -> offsets.put(index, 0L));
        return offsets;
    }

    /** A consumer on a connection of its own, with what its last fetch brought. */
    private final class Reader implements FetchListener, ReplyRoom {
        final Fetcher fetcher = new Fetcher(broker, TopicAccess.ALL, slots, this);
        final Map<Integer, Long> served = new HashMap<>();
        final List<Integer> mentioned = new ArrayList<>();
        final List<ErrorCode> errors = new ArrayList<>();
        String topic = "t";
        int minBytes = 1;
        int maxBytes = ANY_SIZE;
        int partitionBytes = ANY_SIZE;
        int sessionId;
        int epoch;
        boolean answered;
        boolean dropped;
        SessionError refusal;

        Reader open(Map<Integer, Long> offsets) {
            send(FetchOrder.NEW_SESSION, offsets);
            broker.settle();
            return this;
        }

        Reader next(Map<Integer, Long> offsets) {
            send(epoch + 1, offsets);
            broker.settle();
            return this;
        }

        void send(int sessionEpoch, Map<Integer, Long> offsets) {
            epoch = sessionEpoch;
            answered = false;
            served.clear();
            mentioned.clear();
            errors.clear();
            Map<FetchKey, Position> positions = new LinkedHashMap<>();
            offsets.forEach((index, offset) -> positions.put(
                    new FetchKey(new TopicRef.ByName(topic), index),
                    new Position(offset, -1, -1, partitionBytes, null, false)));
            fetcher.fetch(
                    new FetchOrder(sessionId, epoch, false, positions, List.of(), minBytes, maxBytes, WAIT_MILLIS),
                    this);
        }

        @Override
        public void fetched(int session, List<Fetched> partitions) {
            answered = true;
            sessionId = session;
            for (Fetched fetched : partitions) {
                mentioned.add(fetched.key().partition());
                Optional.ofNullable(fetched.status().error()).ifPresent(errors::add);
                if (fetched.batches() != null) {
                    served.put(fetched.key().partition(), fetched.batches().endOffset());
                    fetched.batches().release();
                }
            }
        }

        @Override
        public void refused(SessionError error) {
            refusal = error;
        }

        @Override
        public void dropped() {
            dropped = true;
        }

        @Override
        public int reserve(int wantedBytes) {
            int granted = Math.min(wantedBytes, roomBytes);
            roomBytes -= granted;
            return granted;
        }

        @Override
        public void giveBack(int reservedBytes) {
            roomBytes += reservedBytes;
        }
    }
}
