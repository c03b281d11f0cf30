package io.highwater.systemtests.rest;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks JSON against the schemas of an OpenAPI document. A field that its schema does not list is an error. */
final class Schemas {
    private final SchemaRegistry registry = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private final JsonNode components;

    Schemas(JsonNode document) {
        components = document.get("components").deepCopy();
        components.get("schemas").forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));
    }

    List<String> errors(JsonNode schema, JsonNode value) {
        ObjectNode root = (ObjectNode) schema.deepCopy();
        root.set("components", components);
        return registry.getSchema(root).validate(value).stream()
                .map(Object::toString)
                .toList();
    }
}
