package io.highwater.admin.kafka;

import io.highwater.admin.http.Deadline;
import io.highwater.admin.http.RestLimits;
import io.highwater.metadata.Broker;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.AbstractOptions;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The one Kafka admin client of all requests. */
@Component
public final class SharedAdmin implements AutoCloseable {
    /** The client ends a call at its deadline itself, and may then have a partial result. This is only a backstop. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final Bootstrap bootstrap;
    private final RestLimits limits;

    // Guarded by this.
    private @Nullable Admin client;
    private List<String> servers = List.of();

    SharedAdmin(Bootstrap bootstrap, RestLimits limits) {
        this.bootstrap = bootstrap;
        this.limits = limits;
    }

    /**
     * A client that knows the brokers that are up now. One that was made earlier would go on asking a frozen broker,
     * or leave out one that has returned, until it next refreshed its metadata.
     */
    public synchronized Admin client() {
        List<String> live = bootstrap.servers(Broker::live);
        Admin old = client;
        if (old != null && live.equals(servers)) {
            return old;
        }
        // Leaves time to try the successor of a broker that froze.
        int requestMillis = (int) limits.readTimeout().toMillis() / 3;
        Admin fresh = bootstrap.connect(
                live, Map.of(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, requestMillis), Admin::create);
        client = fresh;
        servers = live;
        if (old != null) {
            // A closing client refuses even the next step of a call that it has begun.
            long longestCallMillis =
                    limits.readTimeout().plus(limits.writeTimeout()).toMillis();
            CompletableFuture.delayedExecutor(longestCallMillis, TimeUnit.MILLISECONDS)
                    .execute(() -> old.close(Duration.ZERO));
        }
        return fresh;
    }

    public static <O extends AbstractOptions<O>> O until(Deadline deadline, O options) {
        return options.timeoutMs((int) deadline.left().toMillis());
    }

    /** The result, or else the client's own exception; a {@link TimeoutException} after the deadline. */
    public static <T> T await(KafkaFuture<T> result, Deadline deadline) {
        try {
            return result.get(
                    new Deadline(deadline.nanos() + GRACE.toNanos()).left().toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new KafkaException(e);
        } catch (java.util.concurrent.TimeoutException e) {
            throw new TimeoutException(e);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** The results that can be known now. Those whose broker is away, or whose subject is gone, are left out. */
    public static <K, V> Map<K, V> known(Map<K, KafkaFuture<V>> results, Deadline deadline) {
        Map<K, V> known = new HashMap<>();
        results.forEach((key, result) -> ifKnown(result, deadline).ifPresent(value -> known.put(key, value)));
        return known;
    }

    private static <V> Optional<V> ifKnown(KafkaFuture<V> result, Deadline deadline) {
        try {
            return Optional.of(await(result, deadline));
        } catch (RetriableException e) {
            return Optional.empty();
        }
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close(Duration.ZERO);
        }
    }
}
