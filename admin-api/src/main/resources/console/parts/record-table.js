// Records, with their bytes shown as they are: the beginning in the table, and the whole in a dialog.

import { links } from "../core/address.js";
import { h } from "../core/dom.js";
import { dateAndClock, bytes as size } from "../core/format.js";
import { decode, hex, hexDump, indented } from "../core/payload.js";
import { ask } from "./dialog.js";
import { column, table } from "./list.js";
import { badge, button, link, muted, name } from "./page.js";

const PREVIEW = { characters: 100, bytes: 8, headers: 3 };
const WHOLE = { length: 65_536, headers: 1000 };
const TOMBSTONE = "null (tombstone)";

const rows = new WeakMap();

function beginning(text, length) {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Surrogate}$/u, "")}…` : text;
}

function download(bytes, fileName) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

function preview(base64, absent = "null") {
  if (!base64) return muted(base64 === null ? absent : "(empty)");
  const { bytes, text } = decode(base64);
  if (text !== null) return h("code", { class: "payload" }, beginning(text, PREVIEW.characters));
  const more = bytes.length > PREVIEW.bytes && " …";
  return [badge("plain", "binary"), " ", h("code", null, hex(bytes.subarray(0, PREVIEW.bytes)), more)];
}

function whole(title, base64, fileName, absent) {
  if (!base64) return h("div", { class: "inline" }, h("h3", null, title), preview(base64, absent));
  const { bytes, text } = decode(base64);
  const cut = (text ?? bytes).length > WHOLE.length;
  return h(
    "section",
    { "aria-label": title },
    h(
      "header",
      null,
      h(
        "div",
        { class: "inline" },
        h("h3", null, name(title)),
        muted(size(bytes.length), cut && ", of which the beginning is shown"),
      ),
      button("Download", () => download(bytes, `${fileName}.bin`), "small"),
    ),
    h(
      "pre",
      { class: "payload", tabindex: 0 },
      text === null ? hexDump(bytes.subarray(0, WHOLE.length)) : indented(beginning(text, WHOLE.length)),
    ),
  );
}

function headerLines(headers, limit, show) {
  return [
    headers.slice(0, limit).map(show),
    headers.length > limit && muted(`and ${headers.length - limit} more headers`),
  ];
}

function open(topic, partition, { offset, timestamp, key, value, headers }) {
  const file = `${topic}-${partition}-${offset}`;
  const content = [
    muted(dateAndClock(timestamp), timestamp >= 0 && ` (${timestamp})`),
    whole("Key", key, `${file}-key`),
    whole("Value", value, `${file}-value`, TOMBSTONE),
    headerLines(headers, WHOLE.headers, (header, i) =>
      whole(`Header ${header.key}`, header.value, `${file}-header-${i}`),
    ),
  ];
  ask(() => ({ title: `Offset ${offset} of ${topic}/${partition}`, content }));
}

/** Decodes a record once, however often it is drawn. */
function cells(record) {
  if (!rows.has(record)) {
    const header = ({ key, value }) =>
      h("div", { class: "header" }, muted(name(beginning(key, PREVIEW.characters)), ": "), preview(value));
    rows.set(record, {
      key: preview(record.key),
      value: [preview(record.value, TOMBSTONE), headerLines(record.headers, PREVIEW.headers, header)],
    });
  }
  return rows.get(record);
}

export function recordTable(topic, partition, records) {
  return table("Records", records, (record) => record.offset, [
    column(
      "Offset",
      ({ offset, timestamp }) => [
        link(links.records(topic, partition, offset), offset),
        h("p", null, h("small", { class: "muted" }, dateAndClock(timestamp))),
      ],
      "tight",
    ),
    column("Key", (record) => cells(record).key),
    column("Value", (record) => cells(record).value, "wide"),
    column("Details", (record) => button("Open", () => open(topic, partition, record), "small"), "number tight"),
  ]);
}
