// A partition's replicas as bars over one axis of offsets, with its watermarks drawn across them.

import { links } from "../core/address.js";
import { h } from "../core/dom.js";
import { count, duration, plural } from "../core/format.js";
import { link, muted } from "./page.js";
import { isMovingIn, outOfSyncReason } from "./sync.js";

/**
 * Where each of these offsets lies, from 0 to 100. A gap widens with the logarithm of its size: on a linear axis, a
 * replica that lacks ten of a million records would look complete.
 */
function axisOf(offsets) {
  const sorted = [...new Set(offsets.filter((offset) => offset != null))].sort((a, b) => a - b);
  const places = new Map();
  let width = 0;
  for (const [i, offset] of sorted.entries()) {
    if (i > 0) width += Math.log1p(offset - sorted[i - 1]) ** 2 + 2;
    places.set(offset, width);
  }
  return { first: sorted[0], last: sorted.at(-1), at: (offset) => (width ? (100 * places.get(offset)) / width : 0) };
}

function stretch(axis, kind, from, to) {
  const known = from != null && to != null && to > from;
  const style = known && { left: `${axis.at(from)}%`, width: `${axis.at(to) - axis.at(from)}%` };
  return known && h("span", { class: `stretch ${kind}`, style });
}

function mark(axis, kind, offset) {
  return offset != null && h("span", { class: `mark ${kind}`, style: { left: `${axis.at(offset)}%` } });
}

function track(axis, partition, replica) {
  const { lowWatermark, lastStableOffset, highWatermark } = partition;
  const start = replica.logStartOffset ?? axis.first;
  const end = replica.logEndOffset;
  const held = (kind, from, to) => end != null && stretch(axis, kind, Math.max(start, from), Math.min(end, to));
  const stable = lastStableOffset ?? highWatermark;
  return h(
    "div",
    { class: "track", "aria-hidden": true },
    highWatermark == null
      ? held("unknown", start, end)
      : [held("stable", start, stable), held("open", stable, highWatermark), held("uncommitted", highWatermark, end)],
    partition.osr.includes(replica.broker) && stretch(axis, "missing", end, axis.last),
    mark(axis, "lw", lowWatermark),
    mark(axis, "lso", lastStableOffset),
    mark(axis, "hw", highWatermark),
  );
}

function reason(replica) {
  const { broker, lagRecords, lagMillis } = replica;
  const since = lagMillis ? ` for ${duration(lagMillis)}` : "";
  const lag = lagRecords > 0 && ` ${plural(lagRecords, "record")} behind${since}.`;
  return h("p", { key: broker, class: `why ${toneOf(replica)}` }, outOfSyncReason(replica), muted(lag));
}

function toneOf(replica) {
  return isMovingIn(replica) ? "info" : "bad";
}

function replicaRow(axis, partition, replica) {
  const { broker } = replica;
  const tone = partition.osr.includes(broker) ? toneOf(replica) : "";
  return h(
    "div",
    { key: broker, class: `replica ${tone}`, role: "group", "aria-label": `Broker ${broker}` },
    h(
      "span",
      null,
      link(links.broker(broker), `Broker ${broker}`),
      broker === partition.leader && h("b", null, "leader"),
    ),
    track(axis, partition, replica),
    h("span", { class: "end" }, term("LEO"), " ", count(replica.logEndOffset)),
  );
}

const TERMS = {
  LW: "Low watermark: the oldest offset that is kept",
  LSO: "Last stable offset: read_committed consumers stop here",
  HW: "High watermark: all below is on every in-sync replica",
  LEO: "Log end offset: where this replica's log ends",
};

function term(short) {
  return h("abbr", { title: TERMS[short] }, short);
}

function label(short, offset, side) {
  return h(
    "span",
    { class: `label ${short.toLowerCase()} ${offset == null ? "" : side}` },
    term(short),
    " ",
    count(offset),
  );
}

/** A label stands on that side of its line where there is room. One that `first` pushes off its line has no tick. */
function labels(axis, short, offset, first) {
  const place = offset == null ? 100 : axis.at(offset);
  const fitsBefore = place >= 65;
  const own = label(short, offset, fitsBefore ? "before" : first && place < 35 ? "" : "after");
  const style = { "min-width": `${place}%` };
  return h("div", { class: "labels" }, h("div", { style }, first, fitsBefore && own), !fitsBefore && own);
}

export function logPicture(partition) {
  const { lowWatermark, lastStableOffset, highWatermark, replicaStates } = partition;
  const ends = replicaStates.flatMap((replica) => [replica.logStartOffset, replica.logEndOffset]);
  const axis = axisOf([lowWatermark, lastStableOffset, highWatermark, ...ends]);
  return h(
    "div",
    { class: "logs" },
    labels(axis, "HW", highWatermark),
    replicaStates.map((replica) => replicaRow(axis, partition, replica)),
    labels(axis, "LSO", lastStableOffset, label("LW", lowWatermark, lowWatermark === axis.first ? "after" : "")),
    replicaStates.filter(({ broker }) => partition.osr.includes(broker)).map(reason),
  );
}

export function logLegend() {
  const entry = (kind, text) => h("li", null, h("span", { class: `stretch ${kind}` }), text);
  return h(
    "ul",
    { class: "legend", "aria-label": "Legend" },
    entry("stable", "Committed"),
    entry("open", "Behind an open transaction"),
    entry("uncommitted", "Not committed yet"),
    entry("missing", "Missing"),
    h("li", null, "Short gaps are enlarged"),
  );
}
