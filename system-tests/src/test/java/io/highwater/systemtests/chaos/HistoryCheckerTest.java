package io.highwater.systemtests.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.chaos.Anomaly.Kind;
import io.highwater.systemtests.chaos.PartitionHistory.Entry;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.DisconnectException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryCheckerTest {
    private static final RecordId A = new RecordId(0, 0);
    private static final RecordId B = new RecordId(0, 1);
    private static final RecordId C = new RecordId(0, 2);
    private static final RecordId OTHER = new RecordId(1, 0);

    private final Map<RecordId, Outcome> writes = new LinkedHashMap<>();
    private final Map<String, List<Entry>> reads = new HashMap<>();

    @Test
    void producersMayInterleaveAndAConsumerMayBeBehind() {
        acknowledged(A, B, OTHER, C);
        reads.put("reader", entries(A, B));

        assertThat(kindsIn(A, B, OTHER, C)).isEmpty();
    }

    @Test
    void anAcknowledgedRecordThatIsMissingIsLost() {
        acknowledged(A, B);

        assertThat(check(entries(A)))
                .map(Anomaly::toString)
                .containsExactly(
                        "lost on partition 4: record 1 of producer 0 was acknowledged at offset 1, and is not in the log");
    }

    @Test
    void anOffsetThatWasPromisedTwiceLosesOneRecord() {
        acknowledged(A);
        acknowledged(OTHER);

        assertThat(kindsIn(OTHER)).containsExactly(Kind.LOST);
    }

    @Test
    void aRecordAtAnotherOffsetThanPromisedHasMoved() {
        acknowledged(A);
        unknown(OTHER);

        assertThat(kindsIn(OTHER, A)).containsExactly(Kind.MOVED);
    }

    @Test
    void aRecordThatIsStoredTwiceIsDoubledWhateverItsOutcome() {
        acknowledged(A);
        unknown(B);

        assertThat(kindsIn(A, A, B, B)).containsExactly(Kind.DOUBLED, Kind.DOUBLED);
    }

    @Test
    void oneProducersRecordsOutOfTurnAreReordered() {
        acknowledged(A, C, OTHER, B);

        assertThat(kindsIn(A, C, OTHER, B)).containsExactly(Kind.REORDERED);
    }

    @Test
    void aRecordThatWasGivenUpMayNotTurnUpAfterALaterOne() {
        acknowledged(B);
        unknown(A);

        assertThat(kindsIn(B, A)).containsExactly(Kind.REORDERED);
    }

    @Test
    void aRecordThatWasNotSentToThePartitionIsAPhantom() {
        acknowledged(A);

        assertThat(kindsIn(A, OTHER)).containsExactly(Kind.PHANTOM);
    }

    @Test
    void aRecordWithAFlippedBitIsAPhantomAndTheTrueOneIsLost() {
        Payloads payloads = new Payloads(7);
        byte[] damaged = payloads.valueOf(B);
        damaged[damaged.length - 1] ^= 1;
        acknowledged(A, B);

        assertThat(kindsIn(payloads.identify(payloads.valueOf(A)), payloads.identify(damaged)))
                .containsExactly(Kind.PHANTOM, Kind.LOST);
    }

    @Test
    void aRefusalIsAFaultAndTheRefusedRecordMayNotBeStored() {
        writes.put(A, Outcome.of(Errors.INVALID_RECORD.exception()));

        assertThat(kindsIn()).containsExactly(Kind.REFUSED);
        assertThat(kindsIn(A)).containsExactly(Kind.PHANTOM, Kind.REFUSED);
    }

    @ParameterizedTest
    @ValueSource(shorts = {6, 7, 20, 56})
    void afterAnErrorThatProvesNothingTheRecordMayBeThereOrNot(short code) {
        writes.put(A, Outcome.of(Errors.forCode(code).exception()));

        assertThat(kindsIn()).isEmpty();
        assertThat(kindsIn(A)).isEmpty();
    }

    @Test
    void timeoutsAndDisconnectsProveNothingEither() {
        writes.put(A, Outcome.of(new TimeoutException()));
        writes.put(B, Outcome.of(new DisconnectException()));

        assertThat(kindsIn()).isEmpty();
        assertThat(kindsIn(A, B)).isEmpty();
    }

    @Test
    void whatAConsumerSawMayNeitherVanishNorChangeThoughNobodyAcknowledgedIt() {
        unknown(A, OTHER);
        reads.put("reader", entries(A));

        assertThat(kindsIn()).containsExactly(Kind.VANISHED);
        assertThat(kindsIn(OTHER)).containsExactly(Kind.CHANGED);
    }

    @Test
    void aConsumerMayNeitherSkipNorRepeatAnOffset() {
        acknowledged(A, B, C);
        reads.put("skipping", List.of(new Entry(0, A), new Entry(2, C)));
        reads.put("repeating", List.of(new Entry(0, A), new Entry(0, A)));

        assertThat(kindsIn(A, B, C)).containsExactly(Kind.MISCOUNTED, Kind.MISCOUNTED);
    }

    @Test
    void theLogMayHaveNoGap() {
        unknown(A, B, C);

        assertThat(check(List.of(new Entry(0, A), new Entry(2, C))))
                .map(Anomaly::kind)
                .containsExactly(Kind.MISCOUNTED);
    }

    @Test
    void aPartitionThatTookOrShowedTooLittleProvesNothing() {
        assertThat(new Progress(0, 200, 200).shortfall(1000)).isEmpty();
        assertThat(new Progress(0, 199, 1000).shortfall(1000)).isPresent();
        assertThat(new Progress(0, 1000, 199).shortfall(1000)).isPresent();
        assertThat(new Progress(0, 0, 0).shortfall(0)).isPresent();
    }

    private void acknowledged(RecordId... fromOffsetZero) {
        entries(fromOffsetZero).forEach(entry -> writes.put(entry.id(), new Outcome.Acknowledged(entry.offset())));
    }

    private void unknown(RecordId... ids) {
        Stream.of(ids).forEach(id -> writes.put(id, new Outcome.Unknown()));
    }

    private List<Kind> kindsIn(RecordId... log) {
        return check(entries(log)).stream().map(Anomaly::kind).toList();
    }

    private List<Anomaly> check(List<Entry> log) {
        return HistoryChecker.check(new PartitionHistory(4, writes, reads, log));
    }

    private static List<Entry> entries(RecordId... ids) {
        return IntStream.range(0, ids.length)
                .mapToObj(offset -> new Entry(offset, ids[offset]))
                .toList();
    }
}
