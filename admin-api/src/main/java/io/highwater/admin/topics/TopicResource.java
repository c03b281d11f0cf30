package io.highwater.admin.topics;

import io.highwater.admin.cluster.KnownCluster;
import io.highwater.admin.http.ApiDocument;
import io.highwater.admin.http.BadRequest;
import io.highwater.kit.isr.BrokerSurveys;
import io.highwater.kit.isr.PartitionView;
import io.highwater.kit.isr.Survey;
import io.highwater.metadata.ClusterImage;
import io.highwater.metadata.Partition;
import io.highwater.metadata.Topic;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

// Naming what it produces makes Spring refuse a wrong Accept header before the change, not after it.
@RestController
@RequestMapping(path = "/api/v1/topics", produces = MediaType.APPLICATION_JSON_VALUE)
final class TopicResource {
    private static final int MAX_PAGE = 10_000;
    private static final String EXAMPLE = """
            {"name": "orders", "partitions": 6, "configs": {"max.message.bytes": "2097152"}}""";
    private static final String PATCH_EXAMPLE = """
            {"partitions": 8, "configs": {"retention.ms": "86400000", "max.message.bytes": null}}""";

    /** @param nextAfter the next page's {@code after}; null on the last page */
    record TopicPage(List<TopicView> items, @Nullable String nextAfter) {}

    private final KnownCluster cluster;
    private final TopicChanges changes;
    private final BrokerSurveys surveys;

    TopicResource(KnownCluster cluster, TopicChanges changes, BrokerSurveys surveys) {
        this.cluster = cluster;
        this.changes = changes;
        this.surveys = surveys;
    }

    @Operation(
            tags = ApiDocument.TOPICS,
            summary = "Create a topic",
            requestBody =
                    @io.swagger.v3.oas.annotations.parameters.RequestBody(
                            content = @Content(examples = @ExampleObject(EXAMPLE))))
    @ApiResponse(responseCode = "201", description = "Every live broker knows the topic, and its leaders serve")
    @ApiResponse(responseCode = "202", description = "The topic exists, but not all of it is served yet")
    @PostMapping(consumes = MediaType.APPLICATION_JSON_VALUE)
    ResponseEntity<TopicView> createTopic(@RequestBody NewTopic request) throws InterruptedException {
        TopicChanges.Outcome<TopicView> creation = changes.create(request.toCommand());
        return ResponseEntity.status(creation.served() ? HttpStatus.CREATED : HttpStatus.ACCEPTED)
                .location(URI.create("/api/v1/topics/" + creation.view().name()))
                .body(creation.view());
    }

    @Operation(tags = ApiDocument.TOPICS, summary = "List topics by name")
    @GetMapping
    TopicPage listTopics(
            @Parameter(description = "The previous page's nextAfter") @RequestParam(required = false) @Nullable
                    String after,
            @RequestParam(defaultValue = "1000") int limit) {
        BadRequest.checkRange("limit", limit, 1, MAX_PAGE);
        ClusterImage image = cluster.formedImage();
        List<Topic> remaining = image.topics().stream()
                .filter(topic -> after == null || topic.name().compareTo(after) > 0)
                .sorted(Comparator.comparing(Topic::name))
                .toList();
        Survey survey = surveys.ask(image, null).join();
        return new TopicPage(
                remaining.stream()
                        .limit(limit)
                        .map(topic -> TopicView.of(topic, survey))
                        .toList(),
                remaining.size() > limit ? remaining.get(limit - 1).name() : null);
    }

    @Operation(tags = ApiDocument.TOPICS, summary = "Show a topic and its partitions")
    @GetMapping("/{topic}")
    TopicView getTopic(@Parameter(example = "orders") @PathVariable String topic) {
        Topic found = cluster.topic(topic);
        return TopicView.of(found, survey(found));
    }

    @Operation(
            tags = ApiDocument.TOPICS,
            summary = "Add partitions to a topic, or change its settings",
            requestBody =
                    @io.swagger.v3.oas.annotations.parameters.RequestBody(
                            content = @Content(examples = @ExampleObject(PATCH_EXAMPLE))))
    @ApiResponse(responseCode = "200", description = "Every live broker knows the change, and new partitions serve")
    @ApiResponse(responseCode = "202", description = "The change is made, but not all brokers act on it yet")
    @PatchMapping(
            path = "/{topic}",
            consumes = {MediaType.APPLICATION_JSON_VALUE, "application/merge-patch+json"})
    ResponseEntity<TopicView> changeTopic(
            @Parameter(example = "orders") @PathVariable String topic, @RequestBody TopicPatch request)
            throws InterruptedException {
        Topic before = cluster.topic(topic);
        TopicChanges.Outcome<TopicView> change = changes.alter(before, request.toCommand(before));
        return ResponseEntity.status(change.served() ? HttpStatus.OK : HttpStatus.ACCEPTED)
                .body(change.view());
    }

    @Operation(tags = ApiDocument.TOPICS, summary = "Show a partition's leader, ISR, watermarks and replicas")
    @GetMapping("/{topic}/partitions/{partition}")
    PartitionView getPartition(
            @Parameter(example = "orders") @PathVariable String topic,
            @Parameter(example = "0") @PathVariable int partition) {
        Topic found = cluster.topic(topic);
        Partition state = KnownCluster.partition(found, partition);
        return survey(found).view(found, state);
    }

    @Operation(tags = ApiDocument.DELETION, summary = "Delete a topic and all its records")
    @ApiResponse(responseCode = "204", description = "Every live broker has dropped the topic")
    @ApiResponse(responseCode = "202", description = "The topic is deleted, but a broker has not confirmed it yet")
    @DeleteMapping(path = "/{topic}", produces = MediaType.ALL_VALUE)
    ResponseEntity<Void> deleteTopic(@Parameter(example = "orders") @PathVariable String topic)
            throws InterruptedException {
        boolean everywhere = changes.delete(cluster.topic(topic));
        return ResponseEntity.status(everywhere ? HttpStatus.NO_CONTENT : HttpStatus.ACCEPTED)
                .build();
    }

    private Survey survey(Topic topic) {
        return surveys.ask(cluster.image(), topic.id()).join();
    }
}
