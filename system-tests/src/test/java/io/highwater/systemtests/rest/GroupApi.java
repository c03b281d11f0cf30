package io.highwater.systemtests.rest;

import io.highwater.systemtests.support.Rest;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The requests about groups in few words, with JSON in single quotes. */
record GroupApi(Rest rest) {
    static final String GROUPS = "/api/v1/groups";

    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    static String path(String group) {
        return GROUPS + "/" + encode(group);
    }

    JsonNode view(String group) {
        return rest.get(path(group)).expect(200);
    }

    Rest.Response reset(String group, String query, String body) {
        return rest.send("PUT", path(group) + "/offsets?" + query, body.replace('\'', '"'));
    }

    Rest.Response commit(String group, String topic, int partition, long offset) {
        return reset(
                group,
                "",
                "{'offsets':[{'topic':'%s','partition':%d,'offset':%d}]}".formatted(topic, partition, offset));
    }

    List<String> committed(String group) {
        return column(view(group).get("offsets"), "committedOffset");
    }

    /** The groups whose ids start with the prefix, read page by page. */
    List<JsonNode> list(String prefix, int pageSize) {
        List<JsonNode> groups = new ArrayList<>();
        for (String after = prefix; after != null && after.startsWith(prefix); ) {
            JsonNode page = rest.get(GROUPS + "?limit=" + pageSize + "&after=" + encode(after))
                    .expect(200);
            page.get("items").forEach(groups::add);
            after = page.get("nextAfter").stringValue(null);
        }
        groups.removeIf(group -> !group.get("groupId").asString().startsWith(prefix));
        return groups;
    }

    /** A field of each item as JSON, so that null is told from 0. */
    static List<String> column(JsonNode items, String field) {
        return items.valueStream().map(item -> item.get(field).toString()).toList();
    }
}
