package io.highwater.controller.http;

import io.highwater.controller.active.ChangeFeed;
import io.highwater.controller.quorum.Quorum;
import io.highwater.controller.rules.ActiveController;
import io.highwater.kit.controller.EventPage;
import io.highwater.kit.controller.EventQuery;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The history of the partitions, for the admin API. */
@RestController
final class EventsEndpoint {
    private final ChangeFeed feed;
    private final Quorum quorum;

    EventsEndpoint(ChangeFeed feed, Quorum quorum) {
        this.quorum = quorum;
        this.feed = feed;
    }

    @GetMapping("/internal/v1/events")
    EventPage events(
            @RequestParam(required = false) @Nullable String topic,
            @RequestParam(required = false) @Nullable Integer partition,
            @RequestParam(required = false) @Nullable Integer broker,
            @RequestParam(required = false) @Nullable String reason,
            @RequestParam(required = false) @Nullable Long before,
            @RequestParam(defaultValue = "100") int limit) {
        if (!feed.serving()) {
            throw ActiveController.notActive();
        }
        return new EventPage(quorum.events(new EventQuery(topic, partition, broker, reason, before, limit)));
    }
}
