import { withQuery } from "../core/address.js";
import { h } from "../core/dom.js";
import { count, plural } from "../core/format.js";
import { watch } from "../core/live.js";
import { trafficCharts } from "../parts/chart.js";
import { verdict, watchCluster } from "../parts/health.js";
import { createTopicButton } from "../parts/new-topic.js";
import { heading, link, loaded, muted, notice, section } from "../parts/page.js";
import { partitionCards } from "../parts/partitions.js";
import { TROUBLES } from "../parts/sync.js";
import { recentEvents } from "../parts/timeline.js";

function tile(title, value, href, tone) {
  return h("a", { class: `card tile ${tone || ""}`, href }, title, " ", h("b", null, value));
}

function tiles(cluster) {
  const { brokers, brokersDown } = cluster;
  const trouble = ({ title, field, health, tone }) =>
    tile(title, count(cluster[field]), withQuery("#/partitions", { health }), cluster[field] > 0 && tone);
  return h(
    "div",
    { class: "tiles" },
    tile(
      "Brokers up",
      brokers == null ? count(null) : `${brokers - brokersDown} of ${brokers}`,
      "#/brokers",
      brokersDown > 0 && "warn",
    ),
    tile("Topics", count(cluster.topics), "#/topics"),
    tile("Partitions", count(cluster.partitions), "#/partitions"),
    TROUBLES.toReversed().map(trouble),
  );
}

function worstPartitions(cluster) {
  const trouble = TROUBLES.find(({ field }) => cluster[field] > 0);
  if (!trouble) return null;
  const { health, title, field } = trouble;
  const partitions = watch("worst", withQuery("/partitions", { health, limit: 2 }));
  const all = link(withQuery("#/partitions", { health }), `Show ${plural(cluster[field], "partition")}`);
  return section(
    title,
    loaded(partitions, ({ items }) => partitionCards(items)),
    all,
  );
}

export function overviewPage() {
  const cluster = watchCluster();
  const { activeController } = cluster.data ?? {};
  return [
    heading({
      title: "Overview",
      status: activeController != null && muted(`Controller ${activeController} is active`),
      actions: createTopicButton(),
    }),
    loaded(cluster, (data) => {
      const [tone, word, meaning] = verdict(data);
      return [notice(tone, h("strong", null, word), " ", meaning), tiles(data), trafficCharts(), worstPartitions(data)];
    }),
    recentEvents(),
  ];
}
