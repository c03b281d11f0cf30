package io.highwater.controller.store;

import io.highwater.kit.controller.Event;
import io.highwater.metadata.Broker;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** The {@link EventHistory} as rows, so that snapshots carry it. */
final class EventTable {
    private final JdbcTemplate sql;

    EventTable(JdbcTemplate sql) {
        this.sql = sql;
    }

    /** @param events oldest first */
    void append(List<Event> events) {
        if (events.isEmpty()) {
            return;
        }
        sql.batchUpdate(
                "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                events.stream().map(EventTable::row).toList());
        sql.update(
                "DELETE FROM events WHERE id <= ?",
                events.get(events.size() - 1).id() - EventHistory.KEPT);
    }

    /** Oldest first. */
    List<Event> all() {
        return sql.query("SELECT * FROM events ORDER BY id", (row, number) -> event(row));
    }

    private static @Nullable Object[] row(Event event) {
        return new @Nullable Object[] {
            event.id(),
            Instant.ofEpochMilli(event.timeMillis()),
            event.reason(),
            event.broker(),
            event.brokerState() == null ? null : event.brokerState().name(),
            event.topic(),
            event.partition(),
            event.leader(),
            event.leaderEpoch(),
            event.isr() == null ? null : event.isr().toArray(),
            event.detail()
        };
    }

    private static Event event(ResultSet row) throws SQLException {
        Integer[] isr = row.getObject("isr", Integer[].class);
        String state = row.getString("broker_state");
        return new Event(
                row.getLong("id"),
                row.getObject("happened_at", Instant.class).toEpochMilli(),
                row.getString("reason"),
                row.getObject("broker_id", Integer.class),
                state == null ? null : Broker.State.valueOf(state),
                row.getString("topic"),
                row.getObject("partition_index", Integer.class),
                row.getObject("leader", Integer.class),
                row.getObject("leader_epoch", Integer.class),
                isr == null ? null : List.of(isr),
                row.getString("detail"));
    }
}
