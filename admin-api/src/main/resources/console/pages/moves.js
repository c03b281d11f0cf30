import { path, withQuery } from "../core/address.js";
import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { byteRate, bytes, count, plural, seconds, words } from "../core/format.js";
import { watch } from "../core/live.js";
import { ask, confirm } from "../parts/dialog.js";
import { column, numberColumn, PAGE_SIZE, pager, table } from "../parts/list.js";
import { badge, button, card, empty, facts, heading, loaded } from "../parts/page.js";
import { partitionKey, partitionLink } from "../parts/partitions.js";
import { moveColumn, rateField, rateIn, rateLimit, rebalanceButton } from "../parts/plan.js";

const TONES = { COPYING: "info", FINISHING: "good", STALLED: "bad" };

function progress(label, { bytesCopied, bytesTotal }) {
  const known = bytesCopied != null && bytesTotal != null;
  const share = bytesTotal ? Math.min(1, bytesCopied / bytesTotal) : 1;
  return h(
    "div",
    { class: "progress" },
    known && h("progress", { "aria-label": label, value: share }),
    h("small", { class: "muted" }, known ? `${bytes(bytesCopied)} of ${bytes(bytesTotal)}` : "Progress unknown"),
  );
}

function askToCancel(what, url) {
  confirm({
    title: `Cancel ${what}?`,
    text: "Replicas stay where they were, and what has been copied is discarded. Finished moves are not undone.",
    verb: "Stop moving",
    danger: true,
    action: () => call("DELETE", url),
  });
}

function askForRate(present) {
  ask(() => ({
    title: "Change the rate limit",
    content: rateField(present, true),
    verb: "Change the limit",
    action: (values) => call("PATCH", "/reassignments", { bytesPerSecond: rateIn(values) }),
  }));
}

function cancelButton(move) {
  const url = path`/reassignments/${move.topic}/${move.partition}`;
  return button("Cancel…", () => askToCancel(`the move of ${partitionKey(move)}`, url), "small");
}

const COLUMNS = [
  column("Partition", partitionLink),
  moveColumn,
  column("State", ({ state, reason }) => [
    badge(TONES[state] ?? "plain", words(state)),
    reason && h("p", null, h("small", { class: "muted" }, reason)),
  ]),
  column("Progress", (move) => progress(`Progress of ${partitionKey(move)}`, move)),
  numberColumn("Time left", (move) => move.estimatedSeconds, seconds),
  column("Actions", cancelButton, "number"),
];

function totals(total) {
  return card(
    facts(
      ["Partitions moving", count(total.partitions)],
      total.stalled > 0 && ["Stalled", badge("bad", count(total.stalled))],
      ["Rate", byteRate(total.bytesPerSecond)],
      ["Limit for each broker", rateLimit(total.limitBytesPerSecond)],
      ["Time left", seconds(total.estimatedSeconds)],
    ),
    progress("Progress of all moves", total),
  );
}

export function movesPage({ after }) {
  const moves = watch("moves", withQuery("/reassignments", { after, limit: PAGE_SIZE }));
  const actions = [
    moves.data?.total > 0 && [
      button("Change rate…", () => askForRate(moves.data.progress.limitBytesPerSecond)),
      button("Cancel all…", () => askToCancel("all moves", "/reassignments"), "danger"),
    ],
    rebalanceButton(),
  ];
  return [
    heading({ title: "Moves", actions }),
    loaded(moves, (page) =>
      page.total === 0
        ? empty("Nothing is moving", "Replicas move when you rebalance, drain a broker or change a replication factor.")
        : [
            totals(page.progress),
            table("Moves", page.items, partitionKey, COLUMNS),
            pager(moves, page.nextAfter, plural(page.total, "move")),
          ],
    ),
  ];
}
