// Builds elements. A string always becomes a text node, so nothing that is stored can be markup.

const shown = new WeakMap();

/** `h("button.primary", {onclick, "aria-label": ...}, ...children)`. Null, false and undefined are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  element.classList.add(...classes);
  element.append(...present(rest));
  for (const [name, value] of Object.entries(properties)) {
    if (value === null || value === undefined) continue;
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  return element;
}

/** Draw `data` into a container, unless it shows the same already. The focus stays with its `data-key`. */
export function draw(container, data, render) {
  const signature = JSON.stringify(data);
  if (shown.get(container) === signature) return;
  shown.set(container, signature);
  const key = container.contains(document.activeElement) && document.activeElement.dataset.key;
  container.replaceChildren(...present([render(data)]));
  if (key) (byKey(container, key) ?? container.closest("[tabindex]"))?.focus({ preventScroll: true });
}

export const byKey = (container, key) => container.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** Run `work` one at a time. Calls that come meanwhile share one more run, so the last one's state is what shows. */
export function serial(work) {
  let running = null;
  let next = null;
  const run = () => {
    if (!running) return (running = work().finally(() => (running = null)));
    const again = () => {
      next = null;
      return run();
    };
    return (next ??= running.then(again, again));
  };
  return run;
}

function present(children) {
  return children.flat(Infinity).filter((child) => child !== null && child !== undefined && child !== false);
}
