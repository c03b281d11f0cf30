package io.highwater.systemtests.chaos;

import io.highwater.systemtests.chaos.Anomaly.Kind;
import io.highwater.systemtests.chaos.Attempt.End;
import io.highwater.systemtests.chaos.BankHistory.Sighting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Holds what each reader of the bank was given against what the tellers did and were told. */
final class BankChecker {
    private static final String FINAL_READ = "the final read";

    private final BankHistory history;
    private final List<Anomaly> anomalies = new ArrayList<>();
    private final Map<Posting, Attempt> writers = new HashMap<>();

    private BankChecker(BankHistory history) {
        this.history = history;
        history.attempts().forEach(attempt -> attempt.postings().forEach(posting -> writers.put(posting, attempt)));
    }

    static List<Anomaly> check(BankHistory history) {
        BankChecker checker = new BankChecker(history);
        checker.checkAnswers();
        checker.checkEnds();
        checker.checkPlaces(checker.checkReader(FINAL_READ, history.log()));
        history.reads().forEach((reader, seen) -> {
            checker.checkReader(reader, seen);
            checker.checkAgainstLog(reader, seen);
        });
        return checker.anomalies;
    }

    private void checkAnswers() {
        history.errors().forEach(error -> report(Kind.REFUSED, "%s", error));
        history.attempts().stream()
                .filter(attempt -> attempt.end() == End.ZOMBIE_COMMITTED)
                .forEach(attempt -> report(Kind.UNFENCED, "%s was committed after a successor had started", attempt));
    }

    private void checkEnds() {
        history.ends().stream()
                .filter(ends -> !ends.stable())
                .forEach(ends -> report(
                        Kind.STUCK,
                        "the last stable offset of partition %d stays at %d, and the high watermark is %d",
                        ends.partition(),
                        ends.lastStableOffset(),
                        ends.highWatermark()));
    }

    /** Returns the transfers that took effect for this reader. */
    private Set<Transfer> checkReader(String reader, List<Sighting> seen) {
        Set<Posting> postings = new HashSet<>();
        Map<Integer, Long> offsets = new HashMap<>();
        for (Sighting sighting : seen) {
            Long before = offsets.put(sighting.partition(), sighting.offset());
            if (before != null && before >= sighting.offset()) {
                report(Kind.MISCOUNTED, "%s got %s after offset %d", reader, place(sighting), before);
            }
            if (!postings.add(sighting.posting())) {
                report(Kind.DOUBLED, "%s got %s again, at %s", reader, sighting.posting(), place(sighting));
            }
            checkSighting(reader, sighting);
        }
        long total = seen.stream().mapToLong(one -> one.posting().amount()).sum();
        if (total != 0) {
            report(Kind.UNBALANCED, "for %s, the total of all accounts has changed by %+d", reader, total);
        }
        return checkTransactions(reader, postings);
    }

    private void checkSighting(String reader, Sighting sighting) {
        Posting posting = sighting.posting();
        Attempt writer = writers.get(posting);
        if (writer == null || posting.partition() != sighting.partition()) {
            report(Kind.PHANTOM, "%s got %s at %s, where it was never sent", reader, posting, place(sighting));
        } else if (!writer.end().mayBeRead()) {
            report(Kind.ABORTED_READ, "%s got %s at %s, which is %s", reader, posting, place(sighting), writer.end());
        } else if (sighting.nanos() - writer.endNanos() < 0) {
            report(Kind.EARLY_READ, "%s got %s at %s before its commit", reader, posting, place(sighting));
        }
    }

    private Set<Transfer> checkTransactions(String reader, Set<Posting> postings) {
        Map<Transfer, Attempt> done = new LinkedHashMap<>();
        for (Attempt attempt : history.attempts()) {
            List<Posting> sent = attempt.postings();
            long found = sent.stream().filter(postings::contains).count();
            if (found == 0) {
                if (attempt.end() == End.COMMITTED) {
                    report(Kind.LOST, "%s was committed, and %s got none of it", attempt, reader);
                }
                continue;
            }
            if (found < sent.size()) {
                report(Kind.PARTIAL, "%s got %d of the %d records of %s", reader, found, sent.size(), attempt);
            }
            for (Transfer transfer : attempt.transfers()) {
                Attempt first = done.putIfAbsent(transfer, attempt);
                if (first != null) {
                    report(Kind.DOUBLED, "%s got %s from %s and from %s", reader, transfer, first, attempt);
                }
            }
        }
        return done.keySet();
    }

    /** The offset is part of the transaction, so exactly the transfers below it have taken effect. */
    private void checkPlaces(Set<Transfer> done) {
        history.places()
                .forEach((teller, place) -> LongStream.range(0, place)
                        .mapToObj(number -> new Transfer(teller, number))
                        .filter(transfer -> !done.contains(transfer))
                        .forEach(transfer ->
                                report(Kind.SKIPPED, "%s is not in the log, but its offset is %d", transfer, place)));
        for (Transfer transfer : done) {
            long place = history.places().getOrDefault(transfer.teller(), 0L);
            if (transfer.number() >= place) {
                report(Kind.PARTIAL, "%s is in the log, but its offset is only %d", transfer, place);
            }
        }
    }

    /** Readers must also agree on the transactions whose outcome the teller never learned. */
    private void checkAgainstLog(String reader, List<Sighting> seen) {
        Map<String, Posting> log = history.log().stream()
                .collect(Collectors.toMap(BankChecker::place, Sighting::posting, (first, again) -> first));
        Set<String> missed = new HashSet<>(log.keySet());
        for (Sighting sighting : seen) {
            String place = place(sighting);
            Posting now = log.get(place);
            missed.remove(place);
            if (now == null) {
                report(Kind.VANISHED, "%s saw %s at %s, where nothing is", reader, sighting.posting(), place);
            } else if (!now.equals(sighting.posting())) {
                report(Kind.CHANGED, "%s saw %s at %s, where %s is", reader, sighting.posting(), place, now);
            }
        }
        missed.forEach(place -> report(Kind.MISCOUNTED, "%s was not given %s", reader, place));
    }

    private static String place(Sighting sighting) {
        return "offset " + sighting.offset() + " of partition " + sighting.partition();
    }

    private void report(Kind kind, String format, Object... values) {
        anomalies.add(new Anomaly(kind, "in the bank", format.formatted(values)));
    }
}
