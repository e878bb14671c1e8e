// The form for a new memory, and for changing one.

import { call } from "../api.js";
import { field } from "../controls.js";
import { ask, notify } from "../dialogs.js";
import { h } from "../dom.js";
import { words } from "../words.js";

export function addMemory(overview) {
  const said = words.editing;
  const memoryScope = overview.scope;
  const act = async (values) => {
    const { status, redacted } = await call("agent_memory_index", { memoryScope, ...parsed(values) });
    notify(status === "duplicate" ? said.duplicate : redacted ? said.redacted : said.added);
  };
  const fields = form({ content: "", title: null, tags: [] });
  ask({ title: said.addTitle, text: said.addText(overview.nameOf(memoryScope)), fields, confirm: said.save, act });
}

/** Only what was typed over is sent, so that a change which an agent made to another field meanwhile stays. */
export function editMemory(memory, save) {
  const fields = form(memory);
  const controls = fields.map((each) => each.querySelector("[name]"));
  const before = Object.fromEntries(controls.map(({ name, value }) => [name, value]));
  const act = async (values) => {
    const changed = Object.entries(parsed(values)).filter(([name]) => values[name] !== before[name]);
    if (changed.length) await save(Object.fromEntries(changed));
  };
  ask({ title: words.editing.editTitle, fields, confirm: words.editing.save, act });
}

function form({ content, title, tags }) {
  const said = words.editing;
  const onkeydown = ({ key, ctrlKey, metaKey, target }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) target.form.requestSubmit();
  };
  return [
    field(
      said.content,
      h("textarea", { name: "content", value: content, rows: 6, required: true, dir: "auto", onkeydown }),
    ),
    field(said.title, h("input", { name: "title", value: title, placeholder: words.optional, autocomplete: "off" })),
    field(
      words.detail.tags,
      h("input", { name: "tags", value: tags.join(", "), placeholder: said.tagsHint, autocomplete: "off" }),
    ),
  ];
}

function parsed({ content, title, tags }) {
  return {
    content,
    title: title.trim() || null,
    tags: tags
      .split(/[,，、]/)
      .map((tag) => tag.trim())
      .filter(Boolean),
  };
}
