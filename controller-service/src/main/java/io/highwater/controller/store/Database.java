package io.highwater.controller.store;

import io.highwater.kit.controller.Event;
import io.highwater.metadata.ChangeSet;
import io.highwater.metadata.ClusterImage;
import java.nio.file.Path;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.h2.tools.DeleteDbFiles;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** One life of the H2 database. H2 does not sync on commit, so its files from an earlier life are never trusted. */
final class Database implements AutoCloseable {
    private final SingleConnectionDataSource connection;
    private final JdbcTemplate sql;
    private final ChangeWriter changes;
    private final EventTable events;

    Database(Path directory, @Nullable Path snapshot) {
        DeleteDbFiles.execute(directory.toString(), "metadata", true);
        String url = "jdbc:h2:file:" + directory.resolve("metadata")
                + ";DB_CLOSE_ON_EXIT=FALSE;CACHE_SIZE=4096;MAX_COMPACT_TIME=0;TRACE_LEVEL_FILE=0;RETENTION_TIME=1000";
        connection = new SingleConnectionDataSource(url, true);
        sql = new JdbcTemplate(connection);
        try {
            if (snapshot == null) {
                // Opens the connection that keeps the database open between Flyway's own.
                sql.execute("SELECT 1");
            } else {
                sql.update("RUNSCRIPT FROM ? COMPRESSION GZIP CHARSET 'UTF-8'", snapshot.toString());
            }
            Flyway.configure(Database.class.getClassLoader())
                    .dataSource(new DriverManagerDataSource(url))
                    .failOnMissingLocations(true)
                    // By default Flyway lets a schema from a newer release pass.
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
            changes = new ChangeWriter(sql);
            events = new EventTable(sql);
        } catch (RuntimeException e) {
            connection.destroy();
            throw e;
        }
    }

    ClusterImage image() {
        return new ImageReader(sql).read();
    }

    /** Needs no transaction: one thread uses the database, and nothing of it outlives a failure. */
    void apply(long raftIndex, ChangeSet set, List<Event> newEvents) {
        events.append(newEvents);
        changes.write(set.changes());
        sql.update("UPDATE cluster SET image_version = ?, applied_index = ?", set.version(), raftIndex);
    }

    /** Oldest first. */
    List<Event> events() {
        return events.all();
    }

    void export(Path file) {
        sql.query("SCRIPT NOPASSWORDS NOSETTINGS TO " + literal(file) + " COMPRESSION GZIP CHARSET 'UTF-8'", row -> {});
    }

    /** H2 takes no parameter in this place. */
    private static String literal(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }

    @Override
    public void close() {
        connection.destroy();
    }
}
