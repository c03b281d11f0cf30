import { links, path } from "../core/address.js";
import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago, words } from "../core/format.js";
import { watch } from "../core/live.js";
import { confirm } from "../parts/dialog.js";
import { logLegend, logPicture } from "../parts/log-picture.js";
import { button, card, facts, heading, loaded, muted, notice, section } from "../parts/page.js";
import { lsoHolder } from "../parts/partitions.js";
import { partitionBadge } from "../parts/sync.js";
import { recentEvents } from "../parts/timeline.js";

function consequence({ leader, isr, minIsr }) {
  if (leader == null) return notice("bad", "It has no leader, so it can be neither read nor written.");
  return (
    isr.length < minIsr && notice("warn", `Writes with acks=all are refused until ${minIsr} replicas are in sync.`)
  );
}

function summary({ leader, leaderEpoch, preferredLeader, isr, minIsr, elr, lastChange }) {
  return card(
    facts(
      ["Leader", leader == null ? "None" : `Broker ${leader}`],
      ["Leader epoch", leaderEpoch],
      ["Preferred leader", `Broker ${preferredLeader}`],
      ["In sync", isr.join(", ") || "None"],
      ["Min ISR", minIsr],
      elr.length > 0 && ["Eligible to lead", elr.join(", ")],
      lastChange && ["Last change", [words(lastChange.reason), muted(` ${ago(lastChange.timeMillis)}`)]],
    ),
  );
}

function electionButton(url, { leader, replicas, isr }) {
  const [first] = replicas;
  const elect = () =>
    confirm({
      title: `Let broker ${first} lead?`,
      text: "It is this partition's first replica. The leader hands over once it has every record, so nothing is lost.",
      verb: "Hand over",
      action: () => call("POST", `${url}/election`, {}),
    });
  return leader !== first && isr.includes(first) && button("Elect first replica…", elect);
}

export function partitionPage(_query, topic, number) {
  const url = path`/topics/${topic}/partitions/${number}`;
  const partition = watch("partition", url);
  const { data } = partition;
  return [
    heading({
      title: `Partition ${number}`,
      trail: [
        ["Topics", "#/topics"],
        [topic, links.topic(topic)],
      ],
      status: data && partitionBadge(data),
      actions: data && [
        electionButton(url, data),
        h("a", { class: "button", href: links.records(topic, number) }, "Browse records"),
      ],
    }),
    loaded(partition, () => [
      consequence(data),
      summary(data),
      section("Replicas", [h("div", { class: "card large" }, logPicture(data), lsoHolder(data)), logLegend()]),
      recentEvents({ topic, partition: number }),
    ]),
  ];
}
