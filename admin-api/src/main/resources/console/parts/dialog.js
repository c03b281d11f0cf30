// The one modal dialog. The browser keeps the focus inside it, closes it on Escape, and gives the focus back.

import { h } from "../core/dom.js";
import { redraw } from "../core/screen.js";
import { form } from "./form.js";
import { button, problem } from "./page.js";

let open = null;
let opened = 0;

/**
 * @param describe is called whenever the screen is drawn, and gives the `title` and `content`. For a dialog that does
 *     something it adds the `action`, the `verb` on its button, and optionally `danger` and `disabled`.
 */
export function ask(describe) {
  open = { describe, key: opened++, state: {} };
  redraw();
}

export function closeDialog() {
  open?.element?.close();
  open = null;
}

export function dialog() {
  if (!open) return null;
  const self = open;
  const { title, content, verb, action, danger, disabled } = self.describe();
  const close = () => self.element.close();
  const show = (element) => {
    self.element = element;
    element.showModal();
  };
  const onClose = () => {
    if (open === self) open = null;
    redraw();
  };
  const act = async (values) => {
    try {
      await action(values);
      close();
    } catch (error) {
      // The user may have closed the dialog meanwhile, and must still learn that the change failed.
      if (open !== self) ask(() => ({ title, content: problem(error) }));
      throw error;
    }
  };
  return h(
    "dialog",
    { key: self.key, ref: show, onClose, "aria-labelledby": "dialog-title" },
    h("h2", { id: "dialog-title" }, title),
    form(self.state, act, content, [
      button("Close", close),
      verb && h("button", { class: danger ? "danger solid" : "primary", disabled }, verb),
    ]),
  );
}

export function confirm({ text, ...rest }) {
  ask(() => ({ content: h("p", null, text), ...rest }));
}
