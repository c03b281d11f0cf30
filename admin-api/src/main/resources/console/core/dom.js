// Describes elements, and changes the document to match a description. Elements that are still described are kept, and
// with them focus, selection and typed text. A string only ever becomes a text node or an attribute's value.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "defaultValue"]);

/**
 * Children are descriptions, strings, numbers or arrays of these; null, undefined and false show nothing. A child is
 * known by its `key` if it has one, and otherwise by its place. `ref` is called once with a new element.
 */
export function h(tag, props, ...children) {
  return { tag, props: props ?? {}, children };
}

const shown = new WeakMap();

export function render(description, root) {
  const created = [];
  patchChildren(root, [description], created);
  for (const [ref, element] of created) ref(element);
}

function* identified(children, prefix) {
  for (const [place, child] of children.entries()) {
    if (Array.isArray(child)) yield* identified(child, `${prefix}${place}.`);
    else if (typeof child === "string" || typeof child === "number") yield [`${prefix}${place}`, String(child)];
    else if (child) yield [JSON.stringify([prefix, child.tag, child.props.key ?? [place]]), child];
  }
}

function patchChildren(parent, children, created) {
  const before = shown.get(parent) ?? new Map();
  const wanted = new Map(identified(children, ""));
  // Removing first means that no survivor has to move, which would cost it its focus.
  for (const [id, { node }] of before) if (!wanted.has(id)) node.remove();
  const after = new Map();
  let next = parent.firstChild;
  for (const [id, child] of wanted) {
    const old = before.get(id);
    const node = old?.node ?? create(parent, child, created);
    if (typeof child !== "string") {
      patchChildren(node, child.children, created);
      patchProps(node, old?.props ?? {}, child.props);
    } else if (node.data !== child) {
      node.data = child;
    }
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    after.set(id, { node, props: child.props });
  }
  shown.set(parent, after);
}

function create(parent, child, created) {
  if (typeof child === "string") return document.createTextNode(child);
  const element = document.createElementNS(child.tag === "svg" ? SVG : parent.namespaceURI, child.tag);
  if (child.props.ref) created.push([child.props.ref, element]);
  return element;
}

function patchProps(element, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    const value = after[name];
    if (name === "key" || name === "ref" || value === before[name]) continue;
    if (name.startsWith("on")) element[name.toLowerCase()] = value ?? null;
    else if (name === "style") patchStyle(element, before.style, value);
    else if (PROPERTIES.has(name)) element[name] = value ?? "";
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

// The Content-Security-Policy refuses style attributes, but not this.
function patchStyle(element, before, after) {
  for (const name of Object.keys({ ...before, ...after })) element.style.setProperty(name, after?.[name] ?? "");
}
