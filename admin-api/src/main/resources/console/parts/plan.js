// Moving data: the dry run is shown first, and nothing moves until the user agrees.

import { withQuery } from "../core/address.js";
import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { byteRate, bytes, count, plural, seconds } from "../core/format.js";
import { watch } from "../core/live.js";
import { go } from "../core/route.js";
import { ask } from "./dialog.js";
import { field, numberInput } from "./form.js";
import { column, numberColumn, PAGE_SIZE, table } from "./list.js";
import { button, facts, loaded, muted, notice } from "./page.js";
import { partitionKey, partitionLink } from "./partitions.js";

const MEGABYTE = 1e6;

export const moveColumn = column("Brokers", ({ from, to }) => [muted(from.join(", "), " → "), to.join(", ")], "tight");

export function rateLimit(bytesPerSecond) {
  return bytesPerSecond > Number.MAX_SAFE_INTEGER ? "None" : byteRate(bytesPerSecond);
}

export function rateField(present, required) {
  const control = numberInput("rate", { min: 0.001, step: "any", required, placeholder: rateLimit(present) });
  return field("Rate limit in MB/s", control, "The most that any one broker sends or receives for these moves.");
}

export function rateIn(values) {
  return values.get("rate") ? Math.round(values.get("rate") * MEGABYTE) : undefined;
}

function planView(plan) {
  if (plan.partitions === 0) return notice("good", "No partition needs to move.");
  const items = plan.items.slice(0, PAGE_SIZE);
  return [
    facts(
      ["Partitions", count(plan.partitions)],
      ["New replicas", count(plan.newReplicas)],
      ["To copy", bytes(plan.bytes)],
      [`Time at ${rateLimit(plan.bytesPerSecond)}`, seconds(plan.estimatedSeconds)],
    ),
    plan.postponed > 0 && notice("warn", `Run this again afterwards: ${count(plan.postponed)} more must move.`),
    table("Planned moves", items, partitionKey, [
      column("Partition", partitionLink),
      moveColumn,
      numberColumn("Size", (move) => move.bytes, bytes),
    ]),
    plan.partitions > items.length && muted(`And ${plural(plan.partitions - items.length, "more partition")}.`),
    rateField(plan.bytesPerSecond),
  ];
}

/**
 * @param request its `method`, `url` and `body`
 * @param needsMoves whether the call is pointless if nothing would move
 */
export function askToMove({ title, text, verb, request: { method = "POST", url, body }, needsMoves }) {
  ask(() => {
    const dryRun = watch("plan", withQuery(url, { dryRun: true }), { method, body, every: Infinity });
    const plan = dryRun.data?.plan ?? dryRun.data;
    return {
      title,
      verb,
      content: [
        h("p", null, text, " This is a dry run: nothing has changed yet."),
        loaded(dryRun, () => planView(plan)),
      ],
      disabled: !plan || (needsMoves && plan.partitions === 0),
      async action(values) {
        await call(method, withQuery(url, { bytesPerSecond: rateIn(values) }), body);
        if (plan.partitions > 0) go("#/moves");
      },
    };
  });
}

export function rebalanceButton() {
  return button("Rebalance…", () =>
    askToMove({
      title: "Rebalance the cluster",
      text: "Evens out replicas and leaders over the brokers.",
      verb: "Start rebalancing",
      request: { url: "/rebalance" },
      needsMoves: true,
    }),
  );
}
