// Building the page. Strings only ever become text nodes, and the content security policy forbids parsing them as HTML.

export const byId = (id) => document.getElementById(id);

const nonEmpty = (children) => children.flat(Infinity).filter((child) => child);

export function element(tag, { style = {}, ...attributes } = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== null && value !== false) node.setAttribute(name, value);
  }
  Object.assign(node.style, style);
  node.append(...nonEmpty(children));
  return node;
}

/**
 * Sets the children, but keeps those that are unchanged, so that a click or a selection survives.
 * If the focused child is replaced, the one with the same `data-key` gets the focus.
 */
export function fill(container, ...children) {
  const focused = container.contains(document.activeElement) && document.activeElement.dataset.key;
  const wanted = nonEmpty(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const existing = [...container.childNodes];
  wanted.forEach((child, index) => {
    if (!existing[index]) container.append(child);
    else if (!existing[index].isEqualNode(child)) existing[index].replaceWith(child);
  });
  for (const extra of existing.slice(wanted.length)) extra.remove();
  if (focused) container.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

/** Sentences quote commands in backticks. */
export const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));

/** A list on one line, without its empty items. */
export const dotted = (...items) => items.filter(Boolean).map((item, index) => [index > 0 && " · ", item]);

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
