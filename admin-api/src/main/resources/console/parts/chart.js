// Throughput over time.

import { h } from "../core/dom.js";
import { byteRate, clock, compact } from "../core/format.js";
import { redraw, remember } from "../core/screen.js";
import { rateHistory } from "../core/traffic.js";
import { muted, section } from "./page.js";

const SHORTEST_SPAN_MILLIS = 60_000;

function roundedUp(peak) {
  const power = 10 ** Math.floor(Math.log10(Math.max(peak, 10)));
  return power * [1, 2, 4, 6, 8, 10].find((step) => step * power >= peak);
}

/** Breaks where nothing is known, since a line to zero would claim that traffic stopped. */
function line(points, field, x, y) {
  const steps = points.map(({ timeMillis, rates }, i) => {
    if (!rates) return "";
    return `${points[i - 1]?.rates ? "L" : "M"}${x(timeMillis).toFixed(2)} ${y(rates[field]).toFixed(2)}h0`;
  });
  return steps.join("");
}

function chart(title, points, fields, format) {
  const pointer = remember("pointer");
  const end = Date.now();
  const span = Math.max(SHORTEST_SPAN_MILLIS, end - (points[0]?.timeMillis ?? end));
  const top = roundedUp(
    Math.max(0, ...points.flatMap(({ rates }) => (rates ? fields.map((field) => rates[field]) : []))),
  );
  const x = (timeMillis) => 100 - (100 * (end - timeMillis)) / span;
  const y = (rate) => 100 - (100 * rate) / top;
  const pointed = pointer.x != null && points.find(({ timeMillis }) => x(timeMillis) >= pointer.x);
  const read = pointed || points.at(-1);
  const point = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    pointer.x = event.type === "pointerleave" ? null : (100 * (event.clientX - box.left)) / box.width;
    redraw();
  };
  const spans = (texts) => texts.map((text) => h("span", null, text));
  return h(
    "div",
    { class: "card chart", role: "group", "aria-label": title },
    h(
      "header",
      null,
      h("h3", null, title),
      fields.map((field, i) =>
        h("span", { class: `series-${i}` }, i ? "Out " : "In ", h("b", null, format(read?.rates?.[field]))),
      ),
      muted(pointed ? clock(pointed.timeMillis) : !points.some(({ rates }) => rates) && "Measuring…"),
    ),
    h(
      "div",
      { class: "plot", "aria-hidden": true },
      h("div", { class: "values" }, spans([top, top / 2, 0].map(format))),
      h(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none", onPointerMove: point, onPointerLeave: point },
        h("path", {
          class: "rules",
          d: `M0 0H100M0 50H100M0 100H100${pointed ? `M${x(pointed.timeMillis)} 0V100` : ""}`,
        }),
        fields.map((field, i) => h("path", { class: `series-${i}`, d: line(points, field, x, y) })).reverse(),
      ),
      h("div", { class: "times" }, spans([end - span, end - span / 2, end].map(clock))),
    ),
  );
}

/** @param broker undefined for the whole cluster */
export function trafficCharts(broker) {
  const points = rateHistory(broker);
  const charts = h(
    "div",
    { class: "columns" },
    chart("Bytes", points, ["bytesIn", "bytesOut"], byteRate),
    chart("Records", points, ["recordsIn", "recordsOut"], (rate) =>
      rate == null ? compact(rate) : `${compact(rate)}/s`,
    ),
  );
  return section("Throughput", charts, h("small", { class: "muted" }, "Clients' traffic while this tab is open"));
}
