package io.highwater.admin.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.RecordComponent;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springframework.core.ResolvableType;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.method.HandlerMethod;

/** Makes the schemas say what the records behind them do: which fields are always there, and which can be null. */
final class RecordSchemas implements OperationCustomizer {
    private final Map<String, Class<?>> byName = new ConcurrentHashMap<>();
    private final Set<Class<?>> inAnswers = ConcurrentHashMap.newKeySet();

    @Override
    public Operation customize(Operation operation, HandlerMethod handler) {
        collect(ResolvableType.forMethodReturnType(handler.getMethod()), true);
        Stream.of(handler.getMethodParameters())
                .filter(parameter -> parameter.hasParameterAnnotation(RequestBody.class))
                .forEach(parameter -> collect(ResolvableType.forMethodParameter(parameter), false));
        return operation;
    }

    private void collect(ResolvableType type, boolean answer) {
        Stream.of(type.getGenerics()).forEach(argument -> collect(argument, answer));
        Class<?> raw = type.toClass();
        if (raw.isRecord()) {
            Class<?> namesake = byName.putIfAbsent(raw.getSimpleName(), raw);
            if (namesake != null && namesake != raw) {
                throw new IllegalStateException(raw + " and " + namesake + " would share one schema. Rename one.");
            }
            if (answer) {
                inAnswers.add(raw);
            }
            Stream.of(raw.getRecordComponents())
                    .forEach(field -> collect(ResolvableType.forType(field.getGenericType()), answer));
        }
    }

    /** @param descriptions by record and field */
    void complete(OpenAPI api, Map<String, Map<String, String>> descriptions) {
        api.getComponents().getSchemas().forEach((name, schema) -> {
            // The schema of Page<TopicView> is called PageTopicView.
            byName.values().stream()
                    .filter(type -> type.getTypeParameters().length == 0
                            ? name.equals(type.getSimpleName())
                            : name.startsWith(type.getSimpleName()))
                    .max(Comparator.comparingInt(type -> type.getSimpleName().length()))
                    .ifPresent(type -> complete(schema, type, descriptions));
        });
    }

    private void complete(Schema<?> schema, Class<?> type, Map<String, Map<String, String>> descriptions) {
        boolean answer = inAnswers.contains(type);
        if (!answer) {
            schema.setAdditionalProperties(false);
        }
        for (RecordComponent field : type.getRecordComponents()) {
            if (field.getAccessor().isAnnotationPresent(JsonUnwrapped.class)) {
                complete(schema, field.getType(), descriptions);
                continue;
            }
            Schema<?> property = Objects.requireNonNull(schema.getProperties().get(field.getName()), field.toString());
            String description = descriptions
                    .getOrDefault(type.getSimpleName(), Map.of())
                    .getOrDefault(field.getName(), property.getDescription());
            boolean required =
                    schema.getRequired() != null && schema.getRequired().contains(field.getName());
            boolean leftOutIfNull = field.getAccessor().isAnnotationPresent(JsonInclude.class);
            if (field.getType() == JsonText.class || field.getType() == Object.class) {
                property = new JsonSchema();
            } else if (field.getAnnotatedType().isAnnotationPresent(Nullable.class)
                    && (answer ? !leftOutIfNull : !required)) {
                property = orNull(property);
            }
            if (ResolvableType.forType(field.getGenericType()).asMap().resolveGeneric(1) == JsonText.class) {
                schema.getProperties().get(field.getName()).setAdditionalProperties(true);
            }
            schema.addProperty(field.getName(), property.description(description));
            if (answer && !leftOutIfNull && !required) {
                schema.addRequiredItem(field.getName());
            }
        }
    }

    private static Schema<?> orNull(Schema<?> schema) {
        if (schema.get$ref() == null && schema.getEnum() == null && schema.getTypes() != null) {
            schema.setTypes(Stream.concat(schema.getTypes().stream(), Stream.of("null"))
                    .collect(Collectors.toCollection(LinkedHashSet::new)));
            return schema;
        }
        return new JsonSchema().addAnyOfItem(schema).addAnyOfItem(new JsonSchema().types(Set.of("null")));
    }
}
