package io.highwater.kafkatests.differential;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ReflectionUtils;

/** Turns a {@link Request}'s fields into Kafka's message, for one cluster and one version. */
record RequestBinding(Aliases aliases, short version) {

    ApiMessage bind(Request request) {
        return fill(request.api.messageType.newRequest(), request.fields);
    }

    private <M> M fill(M message, Map<?, ?> fields) {
        fields.forEach((name, value) -> {
            if (name.equals("of")) {
                Stream.of("name", "topic", "topicId")
                        .filter(field -> ReflectionUtils.findField(message.getClass(), field) != null)
                        .forEach(field -> set(message, field, value));
            } else {
                set(message, name.toString(), value);
            }
        });
        return message;
    }

    private void set(Object message, String name, @Nullable Object value) {
        Field field = Objects.requireNonNull(
                ReflectionUtils.findField(message.getClass(), name), message.getClass() + " has no field " + name);
        if (isSent(message, name, version)) {
            ReflectionTestUtils.setField(message, name, convert(name, value, ResolvableType.forField(field)));
        }
    }

    /** Whether a version of a message has a field. Tagged fields are in no schema by name, and always count. */
    static boolean isSent(Object message, String name, short version) {
        Schema[] schemas = (Schema[]) ReflectionTestUtils.getField(message.getClass(), "SCHEMAS");
        return (version < schemas.length && has(schemas[version], name))
                || Stream.of(schemas).noneMatch(schema -> has(schema, name));
    }

    private static boolean has(@Nullable Schema schema, String name) {
        return schema != null
                && Stream.of(schema.fields())
                        .anyMatch(field -> field.def.name.replace("_", "").equalsIgnoreCase(name));
    }

    private @Nullable Object convert(String name, @Nullable Object value, ResolvableType target) {
        Class<?> type = target.toClass();
        if (value == null) {
            return null;
        } else if (Collection.class.isAssignableFrom(type)) {
            return collection(name, value instanceof List<?> list ? list : List.of(value), target);
        } else if (Message.class.isAssignableFrom(type)) {
            return fill(BeanUtils.instantiateClass(type), (Map<?, ?>) value);
        } else if (type == BaseRecords.class) {
            return Batches.from(value, aliases);
        } else if (type == Uuid.class) {
            return aliases.topicId(value.toString());
        } else if (type == byte[].class || type == ByteBuffer.class) {
            byte[] bytes =
                    value instanceof byte[] given ? given : value.toString().getBytes(StandardCharsets.UTF_8);
            return type == byte[].class ? bytes : ByteBuffer.wrap(bytes);
        }
        String text = name.equals("memberId") && !value.equals("")
                ? aliases.chosen("member", value.toString())
                : aliases.value(value.toString());
        return DefaultConversionService.getSharedInstance().convert(text, type);
    }

    @SuppressWarnings("unchecked")
    private Collection<Object> collection(String name, List<?> values, ResolvableType target) {
        Collection<Object> elements = target.toClass() == List.class
                ? new ArrayList<>()
                : (Collection<Object>) BeanUtils.instantiateClass(target.toClass());
        values.forEach(
                value -> elements.add(convert(name, value, target.asCollection().getGeneric())));
        return elements;
    }
}
