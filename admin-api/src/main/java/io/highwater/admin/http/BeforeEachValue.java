package io.highwater.admin.http;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/** Runs a check before each value of one type is read from a body, and so before it takes any memory. */
public final class BeforeEachValue extends DelegatingDeserializer {
    private final Consumer<JsonParser> check;

    public BeforeEachValue(ValueDeserializer<?> reader, Consumer<JsonParser> check) {
        super(reader);
        this.check = check;
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> reader) {
        return new BeforeEachValue(reader, check);
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
        check.accept(parser);
        return super.deserialize(parser, context);
    }
}
