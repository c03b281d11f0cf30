package io.highwater.admin.groups;

import io.highwater.admin.http.ApiDocument;
import io.highwater.admin.http.BadRequest;
import io.highwater.admin.http.Deadline;
import io.highwater.admin.http.RestLimits;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.ExampleObject;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(path = "/api/v1/groups", produces = MediaType.APPLICATION_JSON_VALUE)
final class GroupResource {
    private static final int MAX_PAGE = 1_000;
    private static final String GROUP = "Percent-encoded, slashes too";
    private static final String ID = "For an id that no path can hold, such as two dots. The path then has - for it";
    private static final String EXAMPLE = """
            {"to": "earliest", "topics": ["orders"]}""";

    /**
     * @param nextAfter the next page's {@code after}; null on the last page
     * @param complete false if a coordinator did not answer, so that groups may be missing
     */
    record GroupPage(
            List<GroupView.Summary> items, @Nullable String nextAfter, boolean complete) {}

    record Moves(boolean dryRun, List<OffsetReset.Move> items) {}

    private final Groups groups;
    private final Offsets offsets;
    private final OffsetReset reset;
    private final RestLimits limits;

    GroupResource(Groups groups, Offsets offsets, OffsetReset reset, RestLimits limits) {
        this.groups = groups;
        this.offsets = offsets;
        this.reset = reset;
        this.limits = limits;
    }

    @Operation(tags = ApiDocument.GROUPS, summary = "List groups by id, with their lag")
    @GetMapping
    GroupPage listGroups(
            @Parameter(description = "The previous page's nextAfter") @RequestParam(required = false) @Nullable
                    String after,
            @RequestParam(defaultValue = "100") int limit) {
        BadRequest.checkRange("limit", limit, 1, MAX_PAGE);
        Groups.Listing listing = groups.list(Deadline.after(limits.readTimeout()));
        List<GroupListing> remaining = listing.byId().stream()
                .filter(group -> after == null || group.groupId().compareTo(after) > 0)
                .toList();
        List<GroupListing> page = remaining.stream().limit(limit).toList();
        Map<String, List<PartitionLag>> lags = offsets.lags(
                page.stream().map(GroupListing::groupId).toList(), Set.of(), Deadline.after(limits.readTimeout()));
        return new GroupPage(
                page.stream()
                        .map(group -> new GroupView.Summary(
                                group.groupId(),
                                group.groupState().orElse(GroupState.UNKNOWN).name(),
                                GroupView.name(group.type().orElse(GroupType.UNKNOWN)),
                                PartitionLag.total(lags.getOrDefault(group.groupId(), List.of()))))
                        .toList(),
                remaining.size() > limit ? page.get(limit - 1).groupId() : null,
                listing.complete());
    }

    @Operation(tags = ApiDocument.GROUPS, summary = "Show a group's members, committed offsets and lag")
    @GetMapping("/{group}")
    GroupView getGroup(
            @Parameter(example = "billing", description = GROUP) @PathVariable String group,
            @Parameter(description = ID) @RequestParam(required = false) @Nullable String id) {
        String groupId = groupId(group, id);
        Groups.Description found = groups.describe(groupId, Deadline.after(limits.readTimeout()))
                .orElseThrow(() -> Groups.notFound(groupId));
        Set<TopicPartition> assigned = found.members().stream()
                .flatMap(member -> member.assignment().topicPartitions().stream())
                .collect(Collectors.toSet());
        List<PartitionLag> lags = offsets.lags(List.of(groupId), assigned, Deadline.after(limits.readTimeout()))
                .get(groupId);
        if (lags == null) {
            throw Groups.unavailable(groupId, "");
        }
        return GroupView.of(found, lags);
    }

    @Operation(
            tags = ApiDocument.OFFSETS,
            summary = "Set where a group reads on",
            description = "The group must have no members. One that does not exist is created.",
            requestBody =
                    @io.swagger.v3.oas.annotations.parameters.RequestBody(
                            content = @Content(examples = @ExampleObject(EXAMPLE))))
    @PutMapping(path = "/{group}/offsets", consumes = MediaType.APPLICATION_JSON_VALUE)
    Moves setOffsets(
            @Parameter(example = "billing", description = GROUP) @PathVariable String group,
            @Parameter(description = ID) @RequestParam(required = false) @Nullable String id,
            @Parameter(description = "Only show what would change", schema = @Schema(type = "boolean"))
                    @RequestParam(required = false)
                    @Nullable
                    String dryRun,
            @RequestBody NewOffsets request) {
        boolean dry = BadRequest.flag("dryRun", dryRun);
        return new Moves(
                dry, reset.reset(groupId(group, id), request.target(), dry, Deadline.after(limits.writeTimeout())));
    }

    @Operation(
            tags = ApiDocument.GROUPS,
            summary = "Delete a group and its committed offsets",
            description = "Cannot be undone. The group must have no members.")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @DeleteMapping(path = "/{group}", produces = MediaType.ALL_VALUE)
    void deleteGroup(
            @Parameter(example = "billing", description = GROUP) @PathVariable String group,
            @Parameter(description = ID) @RequestParam(required = false) @Nullable String id) {
        groups.delete(groupId(group, id), Deadline.after(limits.writeTimeout()));
    }

    private static String groupId(String inPath, @Nullable String inQuery) {
        if (inQuery != null && !inPath.equals("-")) {
            throw BadRequest.of("The group is named twice. With the query parameter id, the path has - in its place.");
        }
        return inQuery == null ? inPath : inQuery;
    }
}
