package io.highwater.browsertests;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import io.highwater.systemtests.support.Rest;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import tools.jackson.databind.JsonNode;

/** Times each page of a running cluster's console, by the browser's clock, until all its data is painted. */
final class PageTimes {
    private static final int DEFAULT_ROUNDS = 5;

    /** Gives the time of the first frame after the page has all its answers. An error is no answer. */
    private static final String STOPWATCH = """
            window.painted = () => new Promise((resolve, reject) => {
              const observer = new MutationObserver(() => {
                if (!document.querySelector('main[aria-busy=false]')) return;
                observer.disconnect();
                const error = document.querySelector('main [role=alert]:has(small)');
                if (error) reject(new Error(location.hash + ' shows: ' + error.textContent));
                requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
              });
              observer.observe(document, {subtree: true, childList: true, attributes: true});
            });
            window.loaded = painted();""";

    private static final String FOLLOW_LINK = """
            async path => {
              const start = performance.now();
              const end = painted();
              location.hash = path;
              return await end - start;
            }""";

    private static final String BLANK_PAGE = "/nowhere";

    private final Chromium chromium;
    private final URI root;
    private final int rounds;

    PageTimes(Chromium chromium, URI root, int rounds) {
        this.rounds = rounds;
        this.chromium = chromium;
        this.root = root;
    }

    public static void main(String[] arguments) {
        if (!String.join(" ", arguments).matches("http\\S+( [1-9]\\d{0,3})?")) {
            System.err.println("Usage: bin/time-console http://127.0.0.1:8080 [ROUNDS]");
            System.exit(2);
        }
        URI root = URI.create(arguments[0].replaceAll("/$", ""));
        int rounds = arguments.length == 2 ? Integer.parseInt(arguments[1]) : DEFAULT_ROUNDS;
        JsonNode cluster = new Rest(root).get("/api/v1/cluster").expect(200);
        System.out.printf(
                "%s topics, %s partitions, %s brokers of which %s down. Median (slowest) of %d, in ms.%n%n",
                cluster.get("topics"),
                cluster.get("partitions"),
                cluster.get("brokers"),
                cluster.get("brokersDown"),
                rounds);
        System.out.println("| Page | From another page | First visit, empty cache |\n|---|---|---|");
        try (Chromium chromium = new Chromium()) {
            PageTimes times = new PageTimes(chromium, root, rounds);
            for (String path : pages(new Rest(root))) {
                System.out.printf("| `%s` | %s | %s |%n", path, times.byLink(path), times.firstVisit(path));
            }
        }
    }

    /** Every kind of page, for the largest topic, the first group and the first broker. */
    static List<String> pages(Rest rest) {
        List<String> pages = new ArrayList<>(
                List.of("/", "/brokers", "/topics", "/partitions", "/groups", "/transactions", "/moves", "/events"));
        items(rest, "/brokers").stream().limit(1).forEach(broker -> pages.add("/brokers/" + broker.get("id")));
        items(rest, "/topics?partitions=false&internal=false&limit=10000").stream()
                .max(Comparator.comparingInt(
                        topic -> topic.get("partitionCount").asInt()))
                .map(topic -> "/topics/" + topic.get("name").asString())
                .ifPresent(topic ->
                        pages.addAll(List.of(topic, topic + "/partitions/0", topic + "/records", topic + "/settings")));
        for (JsonNode group : items(rest, "/groups?limit=1")) {
            String id = URLEncoder.encode(group.get("groupId").asString(), StandardCharsets.UTF_8);
            pages.add("/groups/" + id.replace("+", "%20"));
        }
        return pages;
    }

    private static List<JsonNode> items(Rest rest, String path) {
        return rest.get("/api/v1" + path).expect(200).get("items").valueStream().toList();
    }

    private String byLink(String path) {
        try (BrowserContext user = chromium.newUser(root)) {
            Page page = open(user, BLANK_PAGE);
            return rounds(() -> {
                double millis = ((Number) page.evaluate(FOLLOW_LINK, path)).doubleValue();
                page.evaluate(FOLLOW_LINK, BLANK_PAGE);
                return millis;
            });
        }
    }

    private String firstVisit(String path) {
        return rounds(() -> {
            try (BrowserContext user = chromium.newUser(root)) {
                return ((Number) open(user, path).evaluate("loaded")).doubleValue();
            }
        });
    }

    private static Page open(BrowserContext user, String path) {
        user.addInitScript(STOPWATCH);
        Page page = user.newPage();
        page.navigate("/#" + path);
        page.evaluate("loaded");
        return page;
    }

    private String rounds(DoubleSupplier round) {
        double[] millis = DoubleStream.generate(round).limit(rounds).sorted().toArray();
        return String.format(Locale.ROOT, "%.0f (%.0f)", millis[rounds / 2], millis[rounds - 1]);
    }
}
