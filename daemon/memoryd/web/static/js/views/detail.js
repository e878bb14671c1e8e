// One memory in full, with its history and all that can be done to it.

import { call } from "../api.js";
import { badge, button, facts } from "../controls.js";
import { ask, notify, openDialog } from "../dialogs.js";
import { draw, h, serial } from "../dom.js";
import { icon } from "../icons.js";
import { moment, number, percent, words } from "../words.js";
import { categoryName, why } from "./card.js";
import { editMemory } from "./editing.js";

const MOST_VERSIONS = 100;

export function openDetail(opened, overview, names) {
  const said = words.detail;
  const place = { memoryScope: opened.memoryScope, id: opened.id };
  const body = h(".sheet", { tabIndex: -1 });
  const close = h(
    "button.button.quiet.square",
    { "aria-label": words.close, onclick: () => dialog.close() },
    icon("close"),
  );
  const dialog = openDialog("drawer", said.title, h("header", h("h2", said.title), close), body);
  dialog.onclick = ({ target }) => target === dialog && dialog.close();

  // Its history gives the memory too, and reading that does not count as a use of it.
  const refresh = serial(async () => {
    if (!dialog.open || opened.path) return;
    try {
      const { versions } = await call("agent_memory_history", place);
      if (versions.length) draw(body, versions, () => show({ ...opened, ...versions[0], ...uses(opened) }, versions));
      else dialog.close();
    } catch (error) {
      if (error.kind !== "notFound") throw error;
      dialog.close();
    }
  });

  function show(memory, versions) {
    return [
      memory.title && h("h3", { dir: "auto" }, memory.title),
      h("p.content", { dir: "auto" }, memory.content),
      memory.path ? h("p.hint", said.fromFile) : h(".actions", actions(memory)),
      opened.match && [h("h4", words.why.title), why(opened.match)],
      h("h4", said.about),
      about(memory, overview, names),
      versions.length > 0 && [h("h4", said.history), h("ol.history", versions.slice(0, MOST_VERSIONS).map(version))],
    ];
  }

  async function change(method, params, done) {
    await call(method, { ...place, ...params });
    notify(done);
    await refresh();
  }

  function actions(memory) {
    const archive = () => change("agent_memory_update", { state: "archived" }, said.archived);
    const restore = () => change("agent_memory_restore", {}, said.restored);
    const act = () => change("agent_memory_delete", {}, said.erased);
    const erase = () => ask({ title: said.eraseTitle, text: said.eraseText, confirm: said.erase, danger: true, act });
    return [
      button(said.edit, () => editMemory(memory, (fields) => change("agent_memory_update", fields, said.saved)), {
        key: "edit",
      }),
      memory.state === "active"
        ? button(said.archive, archive, { key: "state" })
        : button(said.restore, restore, { key: "state" }),
      button(said.erase, erase, { kind: "quiet danger", key: "erase" }),
    ];
  }

  function version({ version, change: kind, updatedAt, content }, at) {
    const restore = () => change("agent_memory_restore", { version }, said.restored);
    return h(
      "li",
      h(
        ".line",
        h("strong", words.changes[kind]),
        h("span", moment(updatedAt)),
        at ? button(said.restoreVersion, restore, { kind: "quiet small", key: version }) : badge(said.current, "good"),
      ),
      at > 0 && h("p", { dir: "auto" }, content),
    );
  }

  draw(body, null, () => show(opened, []));
  refresh().catch(notify);
  return { refresh };
}

const uses = ({ accessCount, lastAccessed }) => ({ accessCount, lastAccessed });

function about(memory, overview, names) {
  const said = words.detail;
  const { memoryScope, ...metadata } = memory.metadata;
  return facts([
    [said.state, memory.state !== "active" && badge(words.states[memory.state], "warm")],
    [words.filters.partition, overview.nameOf(memory.memoryScope)],
    [said.level, words.levels[memory.level]],
    [said.project, memory.projectId && (names[memory.projectId] ?? memory.projectId)],
    [said.file, memory.path && h("code", `${memory.path}:${memory.line}`)],
    [said.category, memory.category && categoryName(memory.category)],
    [said.tags, memory.tags.map((tag) => `#${tag}`).join(" ")],
    [said.source, words.sources[memory.source]],
    [said.speaker, memory.speaker],
    [said.confidence, memory.confidence < 1 && percent(memory.confidence)],
    [said.created, moment(memory.createdAt)],
    [
      said.recalled,
      memory.accessCount ? said.times(number(memory.accessCount), moment(memory.lastAccessed)) : said.never,
    ],
    [said.metadata, Object.keys(metadata).length > 0 && h("pre", JSON.stringify(metadata, null, 2))],
    [said.id, h("code", memory.id)],
  ]);
}
