import { links } from "../core/address.js";
import { h } from "../core/dom.js";
import { byteRate, plural, UNKNOWN } from "../core/format.js";
import { watch } from "../core/live.js";
import { latestRates } from "../core/traffic.js";
import { address, brokerBadges, watchRestartSafety } from "../parts/broker.js";
import { column, numberColumn, table } from "../parts/list.js";
import { badge, empty, heading, link, loaded } from "../parts/page.js";
import { rebalanceButton } from "../parts/plan.js";

function restartSafety({ id, state }) {
  if (state === "FENCED") return UNKNOWN;
  const { data, error, stale } = watchRestartSafety(id);
  if (stale) return h("span", { title: error?.message }, badge("plain", "Unknown"));
  if (!data) return UNKNOWN;
  return data.safe
    ? badge("good", "Safe")
    : link(links.broker(id), badge("bad", `Unsafe for ${plural(data.blockerCount, "partition")}`));
}

function brokerTable(brokers) {
  if (brokers.length === 0) return empty("No brokers", "None has registered with the controller yet.");
  return table("Brokers", brokers, (broker) => broker.id, [
    column("Broker", ({ id }) => link(links.broker(id), `Broker ${id}`), "tight"),
    column("State", brokerBadges),
    column("Restart now", restartSafety),
    column("Address", ({ listeners }) => Object.values(listeners).map((each) => h("div", null, address(each)))),
    brokers.some((broker) => broker.rack != null) && column("Rack", (broker) => broker.rack ?? UNKNOWN),
    numberColumn("Replicas", (broker) => broker.replicas),
    numberColumn("Leaders", (broker) => broker.leaders),
    numberColumn("In", ({ id }) => latestRates(id)?.bytesIn, byteRate),
    numberColumn("Out", ({ id }) => latestRates(id)?.bytesOut, byteRate),
  ]);
}

export function brokersPage() {
  return [
    heading({ title: "Brokers", actions: rebalanceButton() }),
    loaded(watch("brokers", "/brokers"), ({ items }) => brokerTable(items)),
  ];
}
