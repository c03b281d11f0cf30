// The whole console is drawn from its state whenever something changes.

let draw = () => {};
let due = false;
const memory = new Map();

export function drawWith(drawing) {
  draw = drawing;
  redraw();
}

export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    draw();
  });
}

/** An object that lasts until the user leaves the page. */
export function remember(name, initial = {}) {
  if (!memory.has(name)) memory.set(name, initial);
  return memory.get(name);
}

export function forgetPage() {
  memory.clear();
}
