// The pieces that all views are made of.

import { notify } from "./dialogs.js";
import { draw, h } from "./dom.js";
import { icon } from "./icons.js";

/** A button that shows that it is busy until its action ends, and reports a failure. */
export function button(label, action, { kind = "", key, symbol } = {}) {
  const onclick = async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      notify(error);
    }
    element.ariaBusy = null;
  };
  const properties = { type: "button", className: `button ${kind}`, "data-key": key, onclick };
  const element = h("button", properties, symbol && icon(symbol), label);
  return element;
}

/** `choices` are pairs of value and label. */
export function select(label, choices, value, onChoose) {
  const options = choices.map(([each, text]) => h("option", { value: each }, text));
  const onchange = async ({ target }) => {
    try {
      await onChoose(target.value);
    } catch (error) {
      target.value = value;
      notify(error);
    }
  };
  return h("span.select", h("select", { "aria-label": label, "data-key": label, value, onchange }, options));
}

export function partitionSelect(container, overview, label, onChoose) {
  const choices = overview.partitions.map(({ scope, name }) => [scope, name]);
  draw(container, [choices, overview.scope], () => select(label, choices, overview.scope, onChoose));
}

export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));

export const heading = (title, lead, ...actions) =>
  h("header.heading", h("div", h("h1", title), h("p", lead)), h(".actions", actions));

export const section = (title, lead, ...actions) =>
  h("header.heading.minor", h("div", h("h2", title), lead && h("p", lead)), h(".actions", actions));

export const empty = (symbol, title, text, ...more) =>
  h(".empty", h(".emblem", icon(symbol)), h("h2", title), h("p", text), more);

export const badge = (text, tone = "") => h("span", { className: `badge ${tone}` }, text);

export const command = (text) => h("code.command", text);

/** A list of names and values, without those that have no value. */
export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(([, value]) => value).map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
