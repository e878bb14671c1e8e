// The form for a new memory, and for changing one.

import { call } from "../api.js";
import { field } from "../controls.js";
import { ask, notify } from "../dialogs.js";
import { h } from "../dom.js";
import { words } from "../words.js";

// A tag that holds a separator is written as a JSON string.
const TAGS = /\s*("(?:[^"\\\p{Cc}]|\\["\\bfnrt]|\\u[\da-f]{4})*")\s*(?=[,，、]|$)|[^,，、]+/gu;
const NEEDS_QUOTES = /[,，、\r\n]|^"/;

export function addMemory(overview) {
  const said = words.editing;
  const { scope, own, domains } = overview;
  const domain = domains.find(({ memoryScope }) => memoryScope === scope);
  const act = async (values) => {
    // Signing in renames the owner's partition and its domains, and may do so while the form is open.
    const memoryScope = domain ? await scopeNow(domain) : scope === own ? undefined : scope;
    const { status, redacted } = await call("agent_memory_index", { memoryScope, ...parsed(values) });
    notify(status === "duplicate" ? said.duplicate : redacted ? said.redacted : said.added);
  };
  const fields = form({ content: "", title: null, tags: [] });
  ask({ title: said.addTitle, text: said.addText(overview.nameOf(scope)), fields, confirm: said.save, act });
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

async function scopeNow({ id }) {
  const { domains } = await call("private_domain_list");
  const domain = domains.find((each) => each.id === id);
  if (!domain) throw new Error(words.editing.domainGone);
  return domain.memoryScope;
}

function form({ content, title, tags }) {
  const said = words.editing;
  const written = tags.map((tag) => (NEEDS_QUOTES.test(tag) ? JSON.stringify(tag) : tag)).join(", ");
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
      h("input", { name: "tags", value: written, placeholder: said.tagsHint, autocomplete: "off" }),
    ),
  ];
}

function parsed({ content, title, tags }) {
  return {
    content,
    title: title.trim() || null,
    tags: [...tags.matchAll(TAGS)].map(([bare, quoted]) => (quoted ? JSON.parse(quoted) : bare.trim())).filter(Boolean),
  };
}
