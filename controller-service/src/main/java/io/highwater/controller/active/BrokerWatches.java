package io.highwater.controller.active;

import io.highwater.metadata.Broker;
import io.highwater.metadata.ClusterImage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Keeps one {@link BrokerWatch} for each live broker. Used by one thread. */
final class BrokerWatches implements AutoCloseable {
    private final Consumer<Broker> onRefused;
    private final Map<Integer, BrokerWatch> watches = new HashMap<>();

    /** @param inherited its live brokers may have died while no controller was watching */
    BrokerWatches(ClusterImage inherited, Consumer<Broker> onRefused) {
        this.onRefused = onRefused;
        follow(inherited, true);
    }

    void follow(ClusterImage image) {
        follow(image, false);
    }

    private void follow(ClusterImage image, boolean inherited) {
        for (int id : List.copyOf(watches.keySet())) {
            Broker broker = image.broker(id);
            BrokerWatch watch = Objects.requireNonNull(watches.get(id));
            if (broker == null || !broker.live() || watch.epoch() != broker.epoch()) {
                watch.close();
                watches.remove(id);
            }
        }
        for (Broker broker : image.brokers().values()) {
            if (broker.live()) {
                watches.computeIfAbsent(broker.id(), id -> BrokerWatch.start(broker, inherited, onRefused));
            }
        }
    }

    @Override
    public void close() {
        watches.values().forEach(BrokerWatch::close);
        watches.clear();
    }
}
