// The embedding model, and the backend that compares vectors.

import { call } from "../api.js";
import { button, facts, heading, section } from "../controls.js";
import { notify } from "../dialogs.js";
import { draw, h } from "../dom.js";
import { number, percent, words } from "../words.js";

const said = words.model;

/** The model's state in a few words, and whether that is `good`, `busy`, `warm` or `bad`. */
export function modelState({ state, pending, progress }) {
  if (state === "ready")
    return pending ? { tone: "busy", text: said.embedding(pending) } : { tone: "good", text: said.states.ready };
  const share = state === "downloading" && progress !== null ? ` ${percent(progress)}` : "";
  return { tone: { missing: "warm", failed: "bad" }[state] ?? "busy", text: said.states[state] + share };
}

/** How far the model is, with the button that gets it if it is not there. */
export function modelProgress(status) {
  const { state, progress, error } = status;
  const { tone, text } = modelState(status);
  // A failure comes back as the status too, and is shown from there.
  const prepare = () => call("agent_memory_prepare_embedding").catch(() => {});
  const isWanted = state === "missing" || state === "failed";
  return [
    h(
      ".headline",
      h(
        "div",
        h("h2.line", h(`span.dot.${tone}`), text),
        h("p.hint", tone === "busy" ? said.meanwhile : said.texts[state]),
      ),
      isWanted && button(state === "failed" ? said.retry : said.download, prepare, { kind: "primary", key: "prepare" }),
    ),
    tone === "busy" && h("progress", { "aria-label": text, value: state === "ready" ? null : progress }),
    error && h("p.problem", error),
  ];
}

export function model(overview) {
  const status = h(".panel.padded");
  const inputs = Object.keys(said.backends).map((value) =>
    h("input", { type: "radio", name: "backend", value, onchange }),
  );

  async function onchange({ target }) {
    try {
      overview.model = await call("agent_memory_set_backend", { backend: target.value });
      notify(said.switched(said.backends[overview.model.backend].name));
    } catch (error) {
      notify(error);
    }
    await refresh();
  }

  async function refresh() {
    draw(status, overview.model, (shown) => [
      modelProgress(shown),
      facts([
        [said.name, h("code", shown.model)],
        [said.dimensions, shown.dimensions && number(shown.dimensions)],
        [said.pending, number(shown.pending)],
      ]),
    ]);
    for (const input of inputs) input.checked = input.value === overview.model.backend;
  }

  const choices = inputs.map((input) => {
    const { name, text } = said.backends[input.value];
    return h("label.panel.choice", input, h("span", h("strong", name), h("span.hint", text)));
  });
  const element = h(
    "section",
    heading(said.title, said.lead),
    status,
    section(said.backend, said.backendLead),
    h(".choices", { role: "radiogroup", "aria-label": said.backend }, choices),
  );
  return { element, topics: ["data", "model"], refresh };
}
