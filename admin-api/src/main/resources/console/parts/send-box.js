// Writes one record.

import { links, path, withQuery } from "../core/address.js";
import { call } from "../core/api.js";
import { h } from "../core/dom.js";
import { go } from "../core/route.js";
import { remember } from "../core/screen.js";
import { checkbox, field, form, input, pairsIn, row, select, textArea } from "./form.js";
import { card, link, notice, section } from "./page.js";

function recordIn(values, shownPartition) {
  const key = values.get("key") || null;
  return {
    key,
    value: values.has("tombstone") ? null : values.get("value"),
    // A keyed record that went to the partition on the screen could overtake the earlier ones of its key.
    partition: key !== null && values.get("partition") === "key" ? undefined : shownPartition,
    headers: pairsIn(values, "headers").map(([name, value]) => ({ key: name, value })),
  };
}

/** After a failure partway, the API says whether the record may have been stored. */
function withOutcome(error) {
  const { outcome } = error.body?.items?.[0] ?? {};
  if (outcome === "UNKNOWN") error.message += " This record may have been stored.";
  if (outcome === "NOT_WRITTEN") error.message += " This record was not stored.";
  throw error;
}

function sendOnControlEnter(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
}

export function sendBox(topic, partition) {
  const state = remember("send box");
  async function send(values) {
    state.written = null;
    const url = withQuery(path`/topics/${topic}/records`, { encoding: values.get("encoding") });
    const from = location.hash;
    const { items } = await call("POST", url, { records: [recordIn(values, partition)] }).catch(withOutcome);
    state.written = items[0];
    if (location.hash === from) go(links.records(topic, state.written.partition));
  }
  const { written } = state;
  const place = written && `partition ${written.partition}, offset ${written.offset}`;
  const more = h(
    "details",
    { class: "more" },
    h("summary", null, "More options"),
    field("Headers", textArea("headers", { rows: 2 }), "One name=value on each line."),
    row(
      field(
        "Partition",
        select("partition", [
          ["By key", "key"],
          ["This one", "shown"],
        ]),
      ),
      field(
        "Encoding",
        select("encoding", [
          ["Text", "text"],
          ["Base64", "base64"],
        ]),
      ),
    ),
    checkbox("Send no value (a tombstone)", "tombstone"),
  );
  const content = [
    field("Key", input("key", { placeholder: "None" })),
    field("Value", textArea("value", { rows: 5, onKeyDown: sendOnControlEnter })),
    more,
    written &&
      notice(
        "good",
        h("p", null, "Written to ", link(links.records(topic, written.partition, written.offset), place), "."),
      ),
  ];
  return section("Send a record", card(form(state, send, content, h("button", { class: "primary" }, "Send"))));
}
