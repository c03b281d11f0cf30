package io.highwater.kit;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.highwater.metadata.Change;
import io.highwater.metadata.command.Command;
import io.highwater.metadata.command.Reply;
import java.util.List;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * The JSON of commands, replies and changes. Each carries its record's simple name as {@code "type"}, so renaming one
 * of those records, or a component, changes the format.
 */
public final class InternalJson {
    /** Refuses a field that it does not know: dropping it would silently change what was meant. */
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .addModule(sealedTypes())
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
    private interface Typed {}

    private InternalJson() {}

    private static JacksonModule sealedTypes() {
        SimpleModule module = new SimpleModule("highwater");
        for (Class<?> root : List.of(Command.class, Reply.class, Change.class)) {
            module.setMixInAnnotation(root, Typed.class);
            module.registerSubtypes(root.getPermittedSubclasses());
        }
        return module;
    }
}
