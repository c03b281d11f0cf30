package io.highwater.admin.http;

import java.io.Writer;
import java.time.Duration;
import org.springframework.stereotype.Component;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.StdDeserializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.CollectionType;

/** Makes a request pay for the objects that its body becomes, which can take twenty times the size of their JSON. */
@Component
final class ParsedSize extends SimpleModule {
    /** A name stands in a map, and in the parser's set of those that it has seen. */
    static final int NAME_BYTES = 160;

    static final int VALUE_BYTES = 48;

    private static final long serialVersionUID = 1L;

    /** The longest string of the Kafka protocol. Keys and values of records are {@link JsonText}, and have no limit. */
    private static final int MAX_STRING_CHARS = Short.MAX_VALUE;

    ParsedSize() {
        super("parsed-size");
        addDeserializer(String.class, new ShortStrings());
        setDeserializerModifier(new Charges());
    }

    static void charge(int bytes) {
        BodyMemory memory = BodyMemory.ofThisThread(BodyMemory.ATTRIBUTE);
        if (memory != null) {
            memory.hold(bytes, Duration.ZERO);
        }
    }

    private static final class Charges extends ValueDeserializerModifier {
        private static final long serialVersionUID = 1L;

        @Override
        public ValueDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> reader) {
            return new BeforeEachValue(reader, parser -> charge(VALUE_BYTES));
        }

        @Override
        public ValueDeserializer<?> modifyCollectionDeserializer(
                DeserializationConfig config,
                CollectionType type,
                BeanDescription.Supplier bean,
                ValueDeserializer<?> reader) {
            return modifyDeserializer(config, bean, reader);
        }

        @Override
        public KeyDeserializer modifyKeyDeserializer(
                DeserializationConfig config, JavaType type, KeyDeserializer reader) {
            return new KeyDeserializer() {
                @Override
                public Object deserializeKey(String key, DeserializationContext context) {
                    charge(NAME_BYTES);
                    return reader.deserializeKey(key, context);
                }
            };
        }
    }

    /** Jackson's own limit on strings would hold for records too, and it reads one in six times its size. */
    private static final class ShortStrings extends StdDeserializer<String> {
        ShortStrings() {
            super(String.class);
        }

        @Override
        public String deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.hasToken(JsonToken.VALUE_STRING)) {
                return context.reportInputMismatch(String.class, "Not a string");
            }
            StringBuilder text = new StringBuilder();
            parser.readString(new Writer() {
                @Override
                public void write(char[] chars, int offset, int length) {
                    if (text.length() + length > MAX_STRING_CHARS) {
                        throw BadRequest.of("The name or id at "
                                + BadRequest.quote(parser.streamReadContext()
                                        .pathAsPointer()
                                        .toString())
                                + " is longer than " + MAX_STRING_CHARS + " characters. Shorten it.");
                    }
                    text.append(chars, offset, length);
                }

                @Override
                public void flush() {}

                @Override
                public void close() {}
            });
            return text.toString();
        }
    }
}
