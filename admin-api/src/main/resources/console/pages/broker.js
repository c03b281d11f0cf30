import { path, withQuery } from "../core/address.js";
import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, plural } from "../core/format.js";
import { watch } from "../core/live.js";
import { go } from "../core/route.js";
import { address, brokerBadges, watchRestartSafety } from "../parts/broker.js";
import { trafficCharts } from "../parts/chart.js";
import { confirm } from "../parts/dialog.js";
import { column, table } from "../parts/list.js";
import { button, card, facts, heading, link, loaded, muted, notice, section } from "../parts/page.js";
import { partitionKey, partitionLink } from "../parts/partitions.js";
import { askToMove } from "../parts/plan.js";
import { recentEvents } from "../parts/timeline.js";

const BLOCKERS_SHOWN = 10;

function restartSafety(id) {
  return loaded(watchRestartSafety(id), ({ safe, blockerCount, blockers }) => {
    if (safe)
      return notice("good", h("strong", null, "Safe to restart."), "Every partition would stay online and writable.");
    const shown = blockers.slice(0, BLOCKERS_SHOWN);
    return [
      notice(
        "warn",
        h("strong", null, "Do not restart now."),
        `It would put ${plural(blockerCount, "partition")} at risk.`,
      ),
      table("Partitions at risk", shown, partitionKey, [
        column("Partition", partitionLink),
        column("Why", (blocker) => blocker.detail),
      ]),
      blockerCount > shown.length && muted(`And ${count(blockerCount - shown.length)} more.`),
    ];
  });
}

function actions({ id, draining, replicas }) {
  const url = path`/brokers/${id}`;
  const drain = () =>
    askToMove({
      title: `Drain broker ${id}`,
      text: "Moves all its replicas to other brokers, and gives it no new ones.",
      verb: "Start draining",
      request: { url: `${url}/drain` },
    });
  const undrain = () =>
    confirm({
      title: `Return broker ${id} to service?`,
      text: "It can be given replicas again. Those that have left come back only with a rebalance.",
      verb: "Return to service",
      action: () => call("DELETE", `${url}/drain`),
    });
  const remove = () =>
    confirm({
      title: `Remove broker ${id}?`,
      text: "The cluster forgets it. Its process ends, and cannot start again on the same data directory.",
      verb: "Remove broker",
      danger: true,
      action: () => call("DELETE", url).then(() => go("#/brokers")),
    });
  return [
    (!draining || replicas > 0) && button("Drain…", drain),
    draining && button("Return to service…", undrain),
    replicas === 0 && button("Remove…", remove, "danger"),
  ];
}

function summary({ id, replicas, leaders, rack, listeners, management }) {
  return card(
    facts(
      ["Replicas", link(withQuery("#/partitions", { broker: id }), count(replicas))],
      ["Leaders", count(leaders)],
      rack != null && ["Rack", rack],
      ...Object.entries(listeners).map(([name, endpoint]) => [`Listener ${name}`, address(endpoint)]),
      ["Management", address(management)],
    ),
  );
}

export function brokerPage(_query, id) {
  const broker = watch("broker", path`/brokers/${id}`);
  return [
    heading({
      title: `Broker ${id}`,
      trail: [["Brokers", "#/brokers"]],
      status: broker.data && brokerBadges(broker.data),
      actions: broker.data && actions(broker.data),
    }),
    loaded(broker, (data) => [
      summary(data),
      data.state !== "FENCED" && section("Restart safety", restartSafety(data.id)),
      trafficCharts(data.id),
      recentEvents({ broker: data.id }),
    ]),
  ];
}
