import { links, withQuery } from "../core/address.js";
import { plural } from "../core/format.js";
import { watch } from "../core/live.js";
import { choice, column, numberColumn, PAGE_SIZE, pager, search, table, toolbar } from "../parts/list.js";
import { createTopicButton } from "../parts/new-topic.js";
import { badge, empty, heading, link, loaded, name } from "../parts/page.js";
import { healthChoice, topicBadge } from "../parts/sync.js";

const COLUMNS = [
  column(
    "Topic",
    (topic) => [link(links.topic(topic.name), name(topic.name)), topic.internal && [" ", badge("plain", "Internal")]],
    "wide",
  ),
  column("Health", topicBadge),
  numberColumn("Partitions", (topic) => topic.partitionCount),
  numberColumn("Replication factor", (topic) => topic.replicationFactor),
];

export function topicsPage({ q, health, internal, after }) {
  const topics = watch(
    "topics",
    withQuery("/topics", { q, health, internal, after, partitions: false, limit: PAGE_SIZE }),
  );
  const nothing =
    (q ?? health ?? internal ?? after)
      ? empty("No topics", "None fits this filter.")
      : empty("No topics yet", "Create one here, or let a Kafka client do it.");
  return [
    heading({ title: "Topics", actions: createTopicButton() }),
    toolbar(
      search("Filter by name"),
      healthChoice(),
      choice("Kind", "internal", [
        ["Any kind", null],
        ["Yours", "false"],
        ["Internal", "true"],
      ]),
    ),
    loaded(topics, ({ items, nextAfter, total }) => [
      items.length === 0 ? nothing : table("Topics", items, (topic) => topic.name, COLUMNS),
      pager(topics, nextAfter, total > 0 && plural(total, "topic")),
    ]),
  ];
}
