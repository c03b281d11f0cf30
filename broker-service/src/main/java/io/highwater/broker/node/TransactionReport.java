package io.highwater.broker.node;

import io.highwater.broker.transactions.Endings;
import io.highwater.broker.transactions.Transactions;
import io.highwater.metadata.status.CoordinatedTransactions;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/** Shows operators the transactions that this broker coordinates: in surveys, and as meters. */
final class TransactionReport {
    /** A coordinator answers once its writes are committed, which a frozen follower holds up. */
    private static final long LIMIT_MILLIS = 400;

    private final Transactions transactions;

    TransactionReport(Transactions transactions, MeterRegistry meters) {
        this.transactions = transactions;
        Gauge.builder("highwater.transactions.open", () -> measure(List::size))
                .description("Transactions that this broker coordinates and has not completed")
                .register(meters);
        Gauge.builder("highwater.transactions.oldest.seconds", () -> measure(TransactionReport::oldestSeconds))
                .description("The age of the oldest open transaction that this broker coordinates")
                .register(meters);
        for (Endings.Kind kind : Endings.Kind.values()) {
            FunctionCounter.builder(
                            "highwater.transactions", transactions.endings(), endings -> (double) endings.count(kind))
                    .description("Transactions that this broker has decided")
                    .tag("outcome", kind.name().toLowerCase(Locale.ROOT))
                    .register(meters);
        }
    }

    /** Never fails: a partition that is loading or slow is left out. */
    CompletableFuture<CoordinatedTransactions> open(CoordinatedTransactions.Query query) {
        return merge(ask(query));
    }

    private List<CompletableFuture<CoordinatedTransactions>> ask(CoordinatedTransactions.Query query) {
        return transactions.coordinators().readAll((coordinator, answer) -> answer.send(coordinator.open(query)));
    }

    private static CompletableFuture<CoordinatedTransactions> merge(
            List<CompletableFuture<CoordinatedTransactions>> parts) {
        return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
                .orTimeout(LIMIT_MILLIS, TimeUnit.MILLISECONDS)
                .handle((done, failure) -> {
                    List<CoordinatedTransactions> answers = parts.stream()
                            .filter(part -> part.isDone() && !part.isCompletedExceptionally())
                            .map(CompletableFuture::join)
                            .toList();
                    return new CoordinatedTransactions(
                            answers.stream()
                                    .flatMap(part -> part.answered().stream())
                                    .toList(),
                            answers.stream()
                                    .flatMap(part -> part.open().stream())
                                    .toList());
                });
    }

    private double measure(ToDoubleFunction<List<CoordinatedTransactions.Open>> figure) {
        List<CompletableFuture<CoordinatedTransactions>> parts = ask(new CoordinatedTransactions.Query(null));
        CoordinatedTransactions all = merge(parts).join();
        return all.answered().size() < parts.size() ? Double.NaN : figure.applyAsDouble(all.open());
    }

    private static double oldestSeconds(List<CoordinatedTransactions.Open> open) {
        long nowMillis = System.currentTimeMillis();
        return open.stream().mapToLong(one -> nowMillis - one.startMillis()).reduce(0, Math::max) / 1000.0;
    }
}
