// Forms that make a call. What is typed lives in the document, and is read when the form is sent.

import { h } from "../core/dom.js";
import { refresh } from "../core/live.js";
import { redraw } from "../core/screen.js";
import { problem } from "./page.js";

/**
 * @param state where the form keeps whether it is `busy`, and its `error`
 * @param action gets the FormData and the form
 */
export function form(state, action, content, buttons) {
  async function onSubmit(event) {
    event.preventDefault();
    if (state.busy) return;
    const values = new FormData(event.target);
    Object.assign(state, { busy: true, error: null });
    redraw();
    try {
      await action(values, event.target);
    } catch (error) {
      state.error = error;
    }
    state.busy = false;
    refresh();
  }
  return h(
    "form",
    { onSubmit, autocomplete: "off", "aria-busy": Boolean(state.busy) },
    content,
    state.error && problem(state.error),
    h("div", { class: "buttons" }, buttons),
  );
}

export function field(label, control, hint) {
  return h(
    "div",
    { class: "field" },
    h("label", null, h("span", null, label), control),
    hint && h("small", null, hint),
  );
}

export function input(name, props) {
  return h("input", { name, spellcheck: "false", autocapitalize: "off", ...props });
}

export function numberInput(name, props) {
  return input(name, { type: "number", min: 1, ...props });
}

export function textArea(name, props) {
  return h("textarea", { name, rows: 3, spellcheck: "false", autocapitalize: "off", ...props });
}

/** @param options each as [title, value] */
export function select(name, options, props) {
  const items = options.map(([title, value]) => h("option", { key: value, value: String(value) }, title));
  return h("select", { name, ...props }, items);
}

export function checkbox(label, name) {
  return h("label", { class: "check" }, input(name, { type: "checkbox" }), label);
}

export function row(...fields) {
  return h("div", { class: "fields" }, fields);
}

/** Undefined for an empty field, which leaves it out of the request. */
export function numberIn(values, name) {
  return values.get(name) ? Number(values.get(name)) : undefined;
}

/** Reads lines of `name=value` as [name, value]. */
export function pairsIn(values, name) {
  const lines = values.get(name).split("\n");
  return lines
    .filter((line) => line.trim() !== "")
    .map((line) => {
      const sign = line.indexOf("=");
      if (sign < 1) throw new Error(`Write each line as name=value, unlike "${line}".`);
      return [line.slice(0, sign).trim(), line.slice(sign + 1)];
    });
}
