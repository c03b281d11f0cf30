// The pieces that pages are laid out with.

import { h } from "../core/dom.js";

export function link(href, ...content) {
  return h("a", { href }, content);
}

/** @param trail the pages above this one, each as [title, link] */
export function heading({ title, trail = [], status, actions }) {
  const steps = trail.map(([name, href]) => link(href, name));
  return h(
    "header",
    { class: "heading" },
    steps.length > 0 && h("nav", { class: "trail", "aria-label": "Breadcrumb" }, steps),
    h("h1", { tabindex: -1 }, h("bdi", null, title)),
    status,
    h("div", { class: "actions" }, actions),
  );
}

export function section(title, content, aside) {
  return h("section", { "aria-label": title }, h("header", null, h("h2", null, title), aside), content);
}

export function card(...content) {
  return h("div", { class: "card" }, content);
}

/** @param choices each as [title, link, whether it is the current one] */
export function tabs(label, choices, look = "tabs") {
  const items = choices.map(([title, href, current]) =>
    h("a", { href, "aria-current": current ? "page" : null }, title),
  );
  return h("nav", { class: look, "aria-label": label }, items);
}

/** @param entries each as [name, value] */
export function facts(...entries) {
  const items = entries.map((entry) => entry && h("div", null, h("dt", null, entry[0]), h("dd", null, entry[1])));
  return h("dl", { class: "facts" }, items);
}

/** @param tone good, warn, bad, info or plain */
export function badge(tone, text) {
  return h("span", { class: `badge ${tone}` }, text);
}

export function muted(...content) {
  return h("span", { class: "muted" }, content);
}

/** A name that someone else chose, and that may be empty, very long, or written from right to left. */
export function name(text) {
  return text === "" ? muted("(empty)") : h("bdi", { class: "name" }, text);
}

export function button(text, onClick, look) {
  return h("button", { type: "button", class: look, onClick }, text);
}

export function notice(tone, ...content) {
  return h("div", { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" }, content);
}

export function empty(title, ...hint) {
  return h("div", { class: "card empty" }, h("strong", null, title), h("p", null, hint));
}

export function problem(error) {
  const origin = [error.status && `HTTP ${error.status}`, error.body?.code].filter(Boolean).join(" · ");
  return notice("bad", h("span", null, error.message), origin && h("small", null, origin));
}

/** A source's data through the view; until there is any, its error or a placeholder. */
export function loaded(source, view) {
  if (source.data) return view(source.data);
  return source.error ? problem(source.error) : h("div", { class: "card empty loading" }, "Loading…");
}
