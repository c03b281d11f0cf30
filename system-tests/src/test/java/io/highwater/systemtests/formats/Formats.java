package io.highwater.systemtests.formats;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** The version that today's code writes, for each kind of stored data. */
final class Formats {
    private Formats() {}

    static Map<String, Integer> current() throws ReflectiveOperationException, IOException {
        return new TreeMap<>(Map.of(
                "broker-directory", constant("storage.Identity", "FORMAT_VERSION"),
                "coordinator-record", constant("broker.coordinator.RecordFormat", "VERSION"),
                "controller-directory", constant("controller.quorum.DataDirectory", "FORMAT"),
                "raft-entry", constant("controller.quorum.EntryFormat", "VERSION"),
                "snapshot-schema",
                        new PathMatchingResourcePatternResolver().getResources("classpath*:db/migration/V*.sql").length,
                "backup", constant("kit.BackupFormat", "FORMAT")));
    }

    /** Each is private to the code that checks it. */
    private static int constant(String type, String name) throws ReflectiveOperationException {
        Field field = Class.forName("io.highwater." + type).getDeclaredField(name);
        field.setAccessible(true);
        return Integer.parseInt(field.get(null).toString());
    }
}
