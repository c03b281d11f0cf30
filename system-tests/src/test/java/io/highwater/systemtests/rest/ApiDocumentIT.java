package io.highwater.systemtests.rest;

import static org.assertj.core.api.Assertions.assertThat;

import io.highwater.systemtests.support.Rest;
import io.highwater.testkit.HighwaterTest;
import io.highwater.testkit.LocalCluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@HighwaterTest
class ApiDocumentIT {
    private final Rest rest;

    ApiDocumentIT(LocalCluster cluster) {
        this.rest = Rest.of(cluster);
    }

    @Test
    void theExamplesWorkAsTheyStandFromTopToBottom() {
        JsonNode document = rest.get("/v3/api-docs").expect(200);
        Map<String, Rest.Response> answers = new HashMap<>();

        for (JsonNode tag : document.get("tags")) {
            document.get("paths")
                    .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> {
                        if (operation.at("/tags/0").equals(tag.get("name"))) {
                            answers.put(operation.get("operationId").asString(), replay(method, path, operation));
                        }
                    }));
        }

        assertThat(answers).hasSize(document.findValues("operationId").size());
        assertThat(answers.get("readRecords").json().at("/items/0/value").asString())
                .isEqualTo("3 apples");
    }

    @Test
    void theRootLeadsToSwaggerUi() {
        assertThat(rest.get("/").headers().firstValue("Location").orElseThrow()).endsWith("/swagger-ui.html");
        assertThat(rest.get("/swagger-ui.html").headers().firstValue("Location").orElseThrow())
                .endsWith("/swagger-ui/index.html");
        assertThat(rest.get("/swagger-ui/index.html").body()).contains("swagger-ui-bundle.js");
    }

    /** Sends what Swagger UI fills in: each parameter's example, or else its default. */
    private Rest.Response replay(String method, String template, JsonNode operation) {
        String path = template;
        List<String> query = new ArrayList<>();
        for (JsonNode parameter : operation.path("parameters")) {
            String name = parameter.get("name").asString();
            JsonNode value = parameter.has("example") ? parameter.get("example") : parameter.at("/schema/default");
            if (parameter.get("in").asString().equals("path")) {
                path = path.replace("{" + name + "}", value.asString());
            } else if (!value.isMissingNode()) {
                query.add(name + "=" + value.asString());
            }
        }
        Rest.Response response = rest.send(
                method.toUpperCase(Locale.ROOT),
                path + "?" + String.join("&", query),
                operation.at("/requestBody/content/application~1json/example").toString());
        assertThat(operation.get("responses").propertyNames())
                .as("%s %s gave %s", method, path, response.body())
                .contains(String.valueOf(response.status()));
        return response;
    }
}
