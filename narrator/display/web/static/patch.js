// Brings the screen in line with a tree of [tag, attributes, ...children] from the narrator.
// Strings only ever become text. Nodes are reused by their key, so that the focus, half-typed text
// and open folds outlive a change of scene.

const drawn = new WeakMap(); // each element's attributes, as the narrator last gave them

const keyOf = (tag, attributes) => `${tag} ${attributes.key ?? ""}`;
const keyOfNode = (node) => (drawn.has(node) ? keyOf(node.localName, drawn.get(node)) : node.nodeName);

export function patch(element, [, attributes, ...children]) {
  const before = drawn.get(element) ?? {};
  drawn.set(element, attributes);
  for (const name in before) if (!(name in attributes)) element.removeAttribute(name);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "key" || before[name] === value) continue;
    if (name === "style") element.style.cssText = value; // the CSP forbids the attribute
    else element.setAttribute(name, value);
  }

  const spare = new Map();
  for (const node of element.childNodes) {
    const key = keyOfNode(node);
    spare.set(key, [...(spare.get(key) ?? []), node]);
  }
  const nodes = children.map((child) => {
    if (typeof child === "string") {
      const text = spare.get("#text")?.shift() ?? new Text();
      if (text.data !== child) text.data = child;
      return text;
    }
    const node = spare.get(keyOf(child[0], child[1]))?.shift() ?? document.createElement(child[0]);
    patch(node, child);
    return node;
  });
  for (const left of spare.values()) for (const node of left) node.remove();
  let next = element.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else element.insertBefore(node, next);
  }
}
