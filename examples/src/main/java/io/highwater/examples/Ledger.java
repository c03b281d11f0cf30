package io.highwater.examples;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** An H2 database of bookings, and of how far each partition is booked. Nothing counts until {@link #commit}. */
final class Ledger implements AutoCloseable {
    private final Connection database;

    Ledger(Path directory) throws SQLException {
        // By default H2 writes a commit up to half a second later, and a crash would lose it.
        database = DriverManager.getConnection("jdbc:h2:" + directory.resolve("ledger") + ";WRITE_DELAY=0");
        try (Statement schema = database.createStatement()) {
            schema.execute("""
                    CREATE TABLE IF NOT EXISTS bookings (id INT GENERATED ALWAYS AS IDENTITY, payment VARCHAR);
                    CREATE TABLE IF NOT EXISTS positions (
                        topic_partition VARCHAR PRIMARY KEY, next_offset BIGINT NOT NULL, leader_epoch INT)""");
        }
        database.setAutoCommit(false);
    }

    void book(String payment) throws SQLException {
        update("INSERT INTO bookings (payment) VALUES (?)", payment);
    }

    /**
     * Where a partition's new owner goes on. The leader epoch lets its client notice a log that an unclean election
     * has cut back.
     */
    OffsetAndMetadata position(TopicPartition partition) throws SQLException {
        String name = partition.toString();
        update("""
                INSERT INTO positions SELECT ?1, 0, NULL
                WHERE NOT EXISTS (SELECT 1 FROM positions WHERE topic_partition = ?1)""", name);
        commit();
        try (PreparedStatement query =
                        prepare("SELECT next_offset, leader_epoch FROM positions WHERE topic_partition = ?", name);
                ResultSet row = query.executeQuery()) {
            row.next();
            return new OffsetAndMetadata(row.getLong(1), Optional.ofNullable(row.getObject(2, Integer.class)), "");
        }
    }

    /** False if the record is booked already: a consumer that was paused may not know yet that it has a successor. */
    boolean advancePast(ConsumerRecord<?, ?> record) throws SQLException {
        int rows = update(
                "UPDATE positions SET next_offset = ?1 + 1, leader_epoch = ?2 WHERE topic_partition = ?3 AND next_offset <= ?1",
                record.offset(),
                record.leaderEpoch().orElse(null),
                new TopicPartition(record.topic(), record.partition()).toString());
        return rows == 1;
    }

    void commit() throws SQLException {
        database.commit();
    }

    List<String> bookings() throws SQLException {
        List<String> payments = new ArrayList<>();
        try (PreparedStatement query = prepare("SELECT payment FROM bookings ORDER BY id");
                ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
                payments.add(rows.getString(1));
            }
        }
        return payments;
    }

    private int update(String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(sql, values)) {
            return statement.executeUpdate();
        }
    }

    private PreparedStatement prepare(String sql, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = database.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    @Override
    public void close() throws SQLException {
        database.close();
    }
}
