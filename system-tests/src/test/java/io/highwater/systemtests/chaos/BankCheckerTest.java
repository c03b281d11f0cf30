package io.highwater.systemtests.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.chaos.Anomaly.Kind;
import io.highwater.systemtests.chaos.Attempt.End;
import io.highwater.systemtests.chaos.BankHistory.Ends;
import io.highwater.systemtests.chaos.BankHistory.Sighting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BankCheckerTest {
    private static final long ASKED = 100;
    private static final long LATER = 200;

    private final List<Attempt> attempts = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();
    private final Map<String, List<Sighting>> reads = new HashMap<>();
    private Ends ends = new Ends(2, 9, 9);

    @Test
    void aTransferMayBeTriedUntilItCommits() {
        Stream.of(End.ABORTED, End.ABANDONED, End.FENCED, End.FAILED, End.UNKNOWN)
                .forEach(end -> attempt(end, 0));
        List<Sighting> log = log(attempt(End.COMMITTED, 0, 1));
        reads.put("auditor", log);

        assertThat(kinds(2, log)).isEmpty();
    }

    @Test
    void anUnknownOutcomeMayBeACommitOrAnAbort() {
        List<Posting> unknown = attempt(End.UNKNOWN, 0);

        assertThat(kinds(1, log(unknown))).isEmpty();
        assertThat(kinds(0, List.of())).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"ABORTED", "ABANDONED", "FENCED", "FAILED"})
    void aTransactionThatNeverCommittedMustNotBeRead(End end) {
        assertThat(kinds(1, log(attempt(end, 0)))).containsOnly(Kind.ABORTED_READ);
    }

    @Test
    void anAbortedReadIsFoundWhenOnlyALiveReaderMadeIt() {
        reads.put("auditor", log(attempt(End.ABORTED, 0)));

        assertThat(kinds(0, List.of())).containsOnly(Kind.ABORTED_READ, Kind.VANISHED);
    }

    @Test
    void aReadBeforeTheCommitIsFoundThoughTheCommitFollows() {
        List<Posting> postings = attempt(End.COMMITTED, 0);
        reads.put("auditor", seenAt(ASKED - 1, postings));

        assertThat(kinds(1, log(postings))).containsOnly(Kind.EARLY_READ);
    }

    @ParameterizedTest
    @EnumSource(names = {"COMMITTED", "UNKNOWN"})
    void aDebitWithoutItsCreditIsPartialAndChangesTheTotal(End end) {
        assertThat(kinds(1, log(attempt(end, 0).subList(0, 1)))).containsOnly(Kind.PARTIAL, Kind.UNBALANCED);
    }

    @Test
    void halfATransactionIsPartialThoughItKeepsTheTotal() {
        assertThat(kinds(2, log(attempt(End.UNKNOWN, 0, 1).subList(0, 2)))).containsOnly(Kind.PARTIAL);
    }

    @Test
    void aLiveReaderThatMissesACreditIsFound() {
        List<Sighting> log = log(attempt(End.COMMITTED, 0));
        reads.put("auditor", log.subList(0, 1));

        assertThat(kinds(1, log)).containsOnly(Kind.PARTIAL, Kind.UNBALANCED, Kind.MISCOUNTED);
    }

    @Test
    void readersMustAgreeOnAnUnknownOutcome() {
        List<Sighting> log = log(attempt(End.UNKNOWN, 0));
        reads.put("auditor", List.of());
        assertThat(kinds(1, log)).containsOnly(Kind.MISCOUNTED);

        reads.put("auditor", log);
        assertThat(kinds(0, List.of())).containsOnly(Kind.VANISHED);
        assertThat(kinds(1, log(attempt(End.UNKNOWN, 0)))).containsOnly(Kind.CHANGED);
    }

    @Test
    void anAcknowledgedCommitThatIsMissingIsLostThoughItsTransferWasMadeAgain() {
        attempt(End.COMMITTED, 0);

        assertThat(check(1, log(attempt(End.COMMITTED, 0))))
                .map(Anomaly::toString)
                .containsExactly(
                        "lost in the bank: transaction 0 of teller 0 was committed, and the final read got none of it");
    }

    @Test
    void aTransferThatTwoTransactionsMadeIsDoubled() {
        assertThat(kinds(1, log(attempt(End.UNKNOWN, 0), attempt(End.COMMITTED, 0))))
                .containsOnly(Kind.DOUBLED);
    }

    @Test
    void recordsThatAreStoredTwiceAreDoubled() {
        List<Posting> postings = attempt(End.COMMITTED, 0);

        assertThat(kinds(1, log(postings, postings))).containsOnly(Kind.DOUBLED);
    }

    @Test
    void aReaderThatGoesBackIsFound() {
        List<Sighting> log = log(attempt(End.COMMITTED, 0));
        reads.put("auditor", Stream.concat(log.stream(), log.stream()).toList());

        assertThat(kinds(1, log)).containsOnly(Kind.MISCOUNTED, Kind.DOUBLED);
    }

    @Test
    void anOffsetAndItsRecordsMustTakeEffectTogether() {
        List<Posting> postings = attempt(End.UNKNOWN, 0);

        assertThat(kinds(1, List.of())).containsOnly(Kind.SKIPPED);
        assertThat(kinds(0, log(postings))).containsOnly(Kind.PARTIAL);
    }

    @Test
    void anAmountThatNobodySentIsAPhantomAndChangesTheTotal() {
        List<Posting> forged = List.of(new Posting(new Transfer(0, 0), 0, 3, 5000));

        assertThat(kinds(1, log(attempt(End.COMMITTED, 0), forged))).containsOnly(Kind.PHANTOM, Kind.UNBALANCED);
        assertThat(Posting.of(new byte[3])).isEqualTo(Posting.FOREIGN);
    }

    @Test
    void aZombieMustNotBeToldThatItCommitted() {
        attempt(End.ZOMBIE_COMMITTED, 0);

        assertThat(kinds(0, List.of())).containsOnly(Kind.UNFENCED);
    }

    @Test
    void aLastStableOffsetThatStaysBehindIsStuck() {
        ends = new Ends(2, 4, 9);

        assertThat(kinds(0, List.of())).containsOnly(Kind.STUCK);
    }

    @Test
    void anErrorThatNoFaultExplainsIsFound() {
        errors.add("teller 0 got UnknownServerException");

        assertThat(kinds(0, List.of())).containsOnly(Kind.REFUSED);
    }

    private List<Posting> attempt(End end, long... transfers) {
        Attempt attempt = new Attempt(
                0,
                attempts.size(),
                LongStream.of(transfers).mapToObj(n -> new Transfer(0, n)).toList(),
                end,
                ASKED);
        attempts.add(attempt);
        return attempt.postings();
    }

    private static List<Sighting> log(List<Posting> postings) {
        return seenAt(LATER, postings);
    }

    private static List<Sighting> log(List<Posting> first, List<Posting> second) {
        return log(Stream.concat(first.stream(), second.stream()).toList());
    }

    private static List<Sighting> seenAt(long nanos, List<Posting> postings) {
        return IntStream.range(0, postings.size())
                .mapToObj(offset -> {
                    Posting posting = Posting.of(postings.get(offset).value());
                    return new Sighting(posting.partition(), offset, posting, nanos);
                })
                .toList();
    }

    private List<Anomaly> check(long place, List<Sighting> log) {
        return BankChecker.check(new BankHistory(attempts, Map.of(0, place), errors, reads, log, List.of(ends)));
    }

    private List<Kind> kinds(long place, List<Sighting> log) {
        return check(place, log).stream().map(Anomaly::kind).toList();
    }
}
