import { withQuery } from "../core/address.js";
import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, duration, plural, UNKNOWN, words } from "../core/format.js";
import { watch } from "../core/live.js";
import { here } from "../core/route.js";
import { confirm } from "../parts/dialog.js";
import { column, numberColumn, PAGE_SIZE, pager, search, table, toolbar } from "../parts/list.js";
import { badge, button, empty, heading, link, loaded, muted, name, notice } from "../parts/page.js";
import { partitionLink } from "../parts/partitions.js";

const TONES = { ONGOING: "info", HANGING: "bad" };
const PARTITIONS_SHOWN = 3;

function partitionsOf({ partitions, partitionCount }) {
  const shown = partitions.slice(0, PARTITIONS_SHOWN);
  return [
    shown.map((each) =>
      h("div", null, partitionLink(each), each.holdsLso && muted(` holds the LSO at ${count(each.firstOffset)}`)),
    ),
    partitionCount > shown.length && muted(`and ${count(partitionCount - shown.length)} more`),
  ];
}

function abortButton({ state, transactionalId, partitions }) {
  if (state !== "ONGOING" && state !== "HANGING") return UNKNOWN;
  // No coordinator knows a hanging one, so it is aborted on each of its partitions.
  const requests =
    state === "HANGING"
      ? partitions.map(({ topic, partition, firstOffset }) => ({ topic, partition, firstOffset }))
      : [{ transactionalId }];
  const abort = () =>
    confirm({
      title: "Abort this transaction?",
      text:
        state === "HANGING"
          ? "Its records will never be shown to read_committed consumers."
          : [
              "The producer ",
              name(transactionalId),
              " is fenced. What it has written and not committed by now is discarded.",
            ],
      verb: "Abort transaction",
      danger: true,
      async action() {
        for (const request of requests) await call("POST", "/transactions/abort", request);
      },
    });
  return button("Abort…", abort, "small");
}

const COLUMNS = [
  column("Transaction", ({ transactionalId, producerId }) =>
    transactionalId == null ? muted(`Producer ${producerId}`) : name(transactionalId),
  ),
  column("State", ({ state }) => badge(TONES[state] ?? "plain", words(state))),
  column("Partitions", partitionsOf),
  numberColumn("Open for", ({ sinceMillis }) => sinceMillis && Date.now() - sinceMillis, duration),
  numberColumn("Timeout", (transaction) => transaction.timeoutMillis, duration),
  column("Actions", abortButton, "number"),
];

const keyOf = ({ producerId, producerEpoch, state }) => `${producerId} ${producerEpoch} ${state === "HANGING"}`;

export function transactionsPage({ q, topic, partition, after }) {
  const transactions = watch(
    "transactions",
    withQuery("/transactions", { q, topic, partition, after, limit: PAGE_SIZE }),
  );
  const everywhere = link(here({ topic: null, partition: null, after: null }), "Show all");
  const nothing = empty(
    "No open transactions",
    (q ?? topic ?? after) ? "None fits this filter." : "Nothing holds back read_committed consumers.",
  );
  return [
    heading({ title: "Open transactions" }),
    toolbar(
      search("Filter by transactional id"),
      topic && muted("On ", name(topic), partition && `/${partition}`, ". ", everywhere),
    ),
    loaded(transactions, ({ items, nextAfter, total, complete }) => [
      !complete && notice("warn", "A broker does not answer, so transactions may be missing."),
      items.length === 0 ? complete && nothing : table("Open transactions", items, keyOf, COLUMNS),
      pager(transactions, nextAfter, total > 0 && `${plural(total, "transaction")}, oldest first`),
    ]),
  ];
}
