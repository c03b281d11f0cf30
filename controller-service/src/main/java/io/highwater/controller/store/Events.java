package io.highwater.controller.store;

import io.highwater.kit.controller.Event;
import io.highwater.kit.controller.EventQuery;
import io.highwater.metadata.Broker;
import io.highwater.metadata.Change;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.Partition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** The newest changes to brokers, topics and partitions, each with its time and reason. */
final class Events {
    static final int KEPT = 10_000;

    private static final String INSERT = "INSERT INTO events (id, happened_at, image_version, reason, ";

    private final JdbcTemplate sql;
    private long lastId;

    Events(JdbcTemplate sql) {
        this.sql = sql;
        this.lastId = Objects.requireNonNull(sql.queryForObject("SELECT COALESCE(MAX(id), 0) FROM events", Long.class));
    }

    /** Runs before the changes are written, while a deleted topic still has its name. */
    void record(ChangeSet set) {
        Instant time = Instant.ofEpochMilli(set.timeMillis());
        Map<UUID, String> names = new HashMap<>();
        // Of a set that alone would fill the table, the first are kept: they include the cause.
        for (Change change : set.changes().subList(0, Math.min(set.changes().size(), KEPT))) {
            if (change instanceof Change.PartitionChanged changed) {
                Partition partition = changed.partition();
                sql.update(
                        INSERT
                                + "topic, partition_index, leader, leader_epoch, isr, detail)"
                                + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        ++lastId,
                        time,
                        set.version(),
                        changed.reason().name(),
                        names.computeIfAbsent(changed.topicId(), this::topicName),
                        partition.index(),
                        partition.offline() ? null : partition.leader(),
                        partition.leaderEpoch(),
                        partition.isr().toArray(),
                        changed.moveSummary());
            } else if (change instanceof Change.BrokerChanged changed) {
                sql.update(
                        INSERT + "broker_id, broker_state) VALUES (?, ?, ?, ?, ?, ?)",
                        ++lastId,
                        time,
                        set.version(),
                        changed.reason().name(),
                        changed.broker().id(),
                        changed.broker().state().name());
            } else if (change instanceof Change.BrokerRemoved removed) {
                sql.update(
                        INSERT + "broker_id) VALUES (?, ?, ?, ?, ?)",
                        ++lastId,
                        time,
                        set.version(),
                        "BROKER_REMOVED",
                        removed.brokerId());
            } else if (change instanceof Change.TopicCreated created) {
                names.put(created.topic().id(), created.topic().name());
                insert(time, set, "TOPIC_CREATED", created.topic().name(), null);
            } else if (change instanceof Change.SettingsChanged changed) {
                String name = names.computeIfAbsent(changed.topicId(), this::topicName);
                insert(time, set, "SETTINGS_CHANGED", name, changed.summary());
            } else if (change instanceof Change.PartitionsAdded added) {
                String name = names.computeIfAbsent(added.topicId(), this::topicName);
                insert(time, set, "PARTITIONS_ADDED", name, added.summary());
            } else if (change instanceof Change.TopicDeleted deleted) {
                String name = names.computeIfAbsent(deleted.topicId(), this::topicName);
                insert(time, set, "TOPIC_DELETED", name, null);
            } else if (change instanceof Change.ThrottleChanged changed) {
                sql.update(
                        INSERT + "broker_id, detail) VALUES (?, ?, ?, 'THROTTLE_CHANGED', ?, ?)",
                        ++lastId,
                        time,
                        set.version(),
                        changed.brokerId(),
                        changed.throttle().summary());
            } else if (change instanceof Change.PolicyChanged changed) {
                insert(time, set, "POLICY_CHANGED", null, changed.policy().summary());
            }
        }
        sql.update("DELETE FROM events WHERE id <= ?", lastId - KEPT);
    }

    List<Event> find(EventQuery query) {
        return sql.query(
                "SELECT * FROM events WHERE id < ?1 AND (?2 IS NULL OR topic = ?2)"
                        + " AND (?3 IS NULL OR partition_index = ?3) AND (?4 IS NULL OR broker_id = ?4)"
                        + " AND (?5 IS NULL OR reason = ?5) ORDER BY id DESC LIMIT ?6",
                (row, number) -> event(row),
                Objects.requireNonNullElse(query.before(), Long.MAX_VALUE),
                query.topic(),
                query.partition(),
                query.broker(),
                query.reason(),
                query.limit());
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

    private void insert(Instant time, ChangeSet set, String reason, @Nullable String name, @Nullable String detail) {
        sql.update(
                INSERT + "topic, detail) VALUES (?, ?, ?, ?, ?, ?)",
                ++lastId,
                time,
                set.version(),
                reason,
                name,
                detail);
    }

    private String topicName(UUID id) {
        return Objects.requireNonNull(sql.queryForObject("SELECT name FROM topics WHERE id = ?", String.class, id));
    }
}
