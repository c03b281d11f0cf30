package io.highwater.storage.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A directory as the running system sees it, and as the drive holds it. */
final class SimulatedDirectory implements SimulatedNode {
    private final SortedMap<String, SimulatedNode> live = new TreeMap<>();
    private final SortedMap<String, SimulatedNode> durable = new TreeMap<>();
    private final List<Consumer<Map<String, SimulatedNode>>> unsynced = new ArrayList<>();

    @Nullable
    SimulatedNode get(String name) {
        return live.get(name);
    }

    List<String> names() {
        return List.copyOf(live.keySet());
    }

    <T extends SimulatedNode> T add(String name, T node) {
        change(entries -> entries.put(name, node));
        return node;
    }

    void remove(String name) {
        change(entries -> entries.remove(name));
    }

    void rename(String from, String to) {
        SimulatedNode node = live.get(from);
        change(entries -> {
            entries.remove(from);
            entries.put(to, node);
        });
    }

    private void change(Consumer<Map<String, SimulatedNode>> operation) {
        operation.accept(live);
        unsynced.add(operation);
    }

    void sync() {
        unsynced.forEach(operation -> operation.accept(durable));
        unsynced.clear();
    }

    @Override
    public void cutPower(Random random) {
        unsynced.removeIf(operation -> random.nextBoolean());
        sync();
        live.clear();
        live.putAll(durable);
        live.values().forEach(node -> node.cutPower(random));
    }
}
