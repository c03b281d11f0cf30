package io.highwater.admin.http;

import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * Any JSON value, kept as text so that numbers keep their spelling. A field of this type is null only if it is absent.
 *
 * @param text a string's content; for anything else, its JSON without white space
 */
@JsonDeserialize(using = JsonText.Reader.class)
public record JsonText(Kind kind, String text) {
    public enum Kind {
        NULL,
        STRING,
        NUMBER_OR_BOOLEAN,
        OBJECT_OR_ARRAY
    }

    static final class Reader extends ValueDeserializer<JsonText> {
        @Override
        public JsonText deserialize(JsonParser parser, DeserializationContext context) {
            JsonToken first = parser.currentToken();
            if (first.isScalarValue()) {
                return new JsonText(
                        first == JsonToken.VALUE_STRING ? Kind.STRING : Kind.NUMBER_OR_BOOLEAN, parser.getString());
            }
            StringWriter text = new StringWriter();
            try (JsonGenerator copy = context.tokenStreamFactory().createGenerator(ObjectWriteContext.empty(), text)) {
                copy.copyCurrentEvent(parser);
                while (!copy.streamWriteContext().inRoot()) {
                    if (parser.nextToken().isNumeric()) {
                        copy.writeNumber(parser.getString());
                    } else {
                        copy.copyCurrentEvent(parser);
                    }
                }
            }
            return new JsonText(Kind.OBJECT_OR_ARRAY, text.toString());
        }

        @Override
        public JsonText getNullValue(DeserializationContext context) {
            return new JsonText(Kind.NULL, "null");
        }

        @Override
        public @Nullable Object getAbsentValue(DeserializationContext context) {
            return null;
        }
    }
}
