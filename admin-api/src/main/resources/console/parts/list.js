// Tables, with the filters and pages that keep them short.

import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { amend, currentRoute, here } from "../core/route.js";
import { remember } from "../core/screen.js";
import { muted, tabs } from "./page.js";

export const PAGE_SIZE = 50;

export function column(title, cell, look) {
  return { title, cell, look };
}

export function numberColumn(title, number, format = count) {
  return column(title, (item) => format(number(item)), "number");
}

/** In a narrow window each row becomes a block, and its cells show their column's title. */
export function table(label, items, keyOf, columns) {
  const titles = columns.map((each) => each && h("th", { scope: "col", class: each.look }, each.title));
  const cells = (item) =>
    columns.map(
      (each) => each && h("td", { class: each.look, "data-title": each.title }, h("div", null, each.cell(item))),
    );
  const rows = items.map((item) => h("tr", { key: keyOf(item) }, cells(item)));
  return h(
    "div",
    { class: "card table" },
    h("table", { "aria-label": label }, h("thead", null, h("tr", null, titles)), h("tbody", null, rows)),
  );
}

export function toolbar(...content) {
  return h("div", { class: "toolbar" }, content);
}

/** Filters while the user types, by a parameter of the address. */
export function search(label, parameter = "q") {
  return h("input", {
    type: "search",
    "aria-label": label,
    "aria-keyshortcuts": "/",
    placeholder: label,
    spellcheck: "false",
    value: currentRoute().query[parameter] ?? "",
    onInput: (event) => amend({ [parameter]: event.target.value || null, after: null }),
  });
}

/** @param values each as [title, value of the parameter]; null stands for its absence */
export function choice(label, parameter, values) {
  const chosen = currentRoute().query[parameter] ?? null;
  const choices = values.map(([title, value]) => [title, here({ [parameter]: value, after: null }), value === chosen]);
  return tabs(label, choices, "choice");
}

/** A step that cannot be taken stays the same element, so that it keeps the focus on the last page. */
export function step(title, href) {
  return h("a", { class: "button", role: "link", tabindex: href ? 0 : -1, href, "aria-disabled": !href }, title);
}

/** The API's cursors lead forwards only, so the way back is known only for pages that were reached from here. */
export function pager(source, next, summary, parameter = "after") {
  const cursor = currentRoute().query[parameter] ?? null;
  const previous = remember(`pages by ${parameter}`, new Map());
  if (next != null && !source.outdated) previous.set(String(next), cursor);
  const to = (target) => here({ [parameter]: target });
  const steps = [
    step("First", cursor !== null && to(null)),
    step("Previous", previous.has(cursor) && to(previous.get(cursor))),
    step("Next", next != null && to(next)),
  ];
  return h("nav", { class: "pager", "aria-label": "Pages" }, muted(summary), (cursor ?? next) != null && steps);
}

/** A number that takes effect on Enter. */
export function jump(label, props, action) {
  function onSubmit(event) {
    event.preventDefault();
    action(event.target.elements.number.valueAsNumber);
  }
  const control = h("input", { name: "number", type: "number", min: 0, required: true, enterkeyhint: "go", ...props });
  return h("form", { onSubmit }, h("label", { class: "inline" }, muted(label), control));
}
