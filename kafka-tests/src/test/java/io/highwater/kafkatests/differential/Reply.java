package io.highwater.kafkatests.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.protocol.Errors;

/** A reply's fields by their paths, such as {@code topics[orders].partitions[0].errorCode}. */
public record Reply(Map<String, String> fields) {
    static final Reply CLOSED = new Reply(Map.of("connection", "closed"));

    /** The value of the field with this path, or else of the only one whose path ends so. */
    public String get(String pathEnd) {
        List<String> values = fields.containsKey(pathEnd) ? List.of(fields.get(pathEnd)) : all(pathEnd);
        assertThat(values).as("%s in %s", pathEnd, fields).hasSize(1);
        return values.get(0);
    }

    public List<String> all(String pathEnd) {
        return fields.entrySet().stream()
                .filter(field -> ("." + field.getKey()).endsWith("." + pathEnd))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Its error codes at every level, but for NONE. */
    Set<Errors> errors() {
        Set<Errors> errors = EnumSet.noneOf(Errors.class);
        all("errorCode").forEach(name -> errors.add(Errors.valueOf(name)));
        errors.remove(Errors.NONE);
        return errors;
    }
}
