// The memory browser: search as you type, filters, and the list.

import { call } from "../api.js";
import { button, command, empty, heading } from "../controls.js";
import { notify } from "../dialogs.js";
import { draw, h, serial } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../words.js";
import { card, queryPattern } from "./card.js";
import { openDetail } from "./detail.js";
import { addMemory } from "./editing.js";
import { Filters } from "./filters.js";

const PAGE = 40;
const MOST_SHOWN = 1000;

export function memories(overview) {
  const said = words.memories;
  const summary = h("p.summary", { role: "status" });
  const list = h(".results");
  const filters = new Filters(overview, restart);
  const search = h("input", {
    type: "search",
    placeholder: said.search,
    "aria-label": said.search,
    spellcheck: false,
    oninput: ({ isComposing }) => isComposing || restart(),
  });
  let limit = PAGE;
  let detail = null;

  const load = serial(async () => {
    const query = search.value.trim();
    const found = await (query ? find(query, filters.params, limit) : newest(filters.params, limit));
    draw(list, { ...found, query, names: filters.names, isFiltered: filters.isSet }, show);
    summary.textContent = summarise(found, query);
  });

  function restart() {
    limit = PAGE;
    load().catch(notify);
  }

  function summarise({ shown, hasMore, mode }, query) {
    if (!shown.length) return "";
    if (query) return said.found(shown.length, mode);
    const total = filters.isSet ? null : overview.partitions.find(({ scope }) => scope === overview.scope).count;
    return total === null && hasMore ? said.newest(shown.length) : said.listed(total ?? shown.length);
  }

  function show({ shown, hasMore, query, names, isFiltered }) {
    if (!shown.length) return nothing(query, isFiltered);
    const pattern = queryPattern(query);
    const open = (memory) => (detail = openDetail(memory, overview, names));
    const more = () => {
      limit = Math.min(2 * limit, MOST_SHOWN);
      return load();
    };
    return [
      h(
        "ul.panel.cards",
        shown.map((memory) => h("li", card(memory, { names, pattern, open }))),
      ),
      hasMore && limit < MOST_SHOWN && h(".more", button(said.more, more, { key: "more" })),
      hasMore && limit === MOST_SHOWN && h("p.more", said.narrow),
    ];
  }

  function nothing(query, isFiltered) {
    const reset = isFiltered && button(said.reset, () => filters.reset(), { key: "reset" });
    if (query || isFiltered) return empty("search", said.noMatch, said.noMatchText, reset);
    const restore = h("a", { href: "#/sync" }, said.restore);
    return empty("memories", said.none, said.noneText, command("memoryd setup claude-code"), restore);
  }

  function moveFocus(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [search, ...list.querySelectorAll(".card")];
    const at = stops.indexOf(event.target);
    if (!step || at < 0 || event.isComposing) return;
    event.preventDefault();
    stops[at + step]?.focus();
  }

  const element = h(
    "section",
    { onkeydown: moveFocus },
    heading(
      said.title,
      said.lead,
      button(said.add, () => addMemory(overview), { kind: "primary", symbol: "add", key: "add" }),
    ),
    h("label.search", icon("search"), search, h("kbd", { "aria-hidden": true }, "/")),
    filters.element,
    summary,
    list,
  );
  search.addEventListener("compositionend", restart);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || !element.isConnected || event.target.closest("input, textarea, dialog")) return;
    event.preventDefault();
    search.focus();
    search.select();
  });

  // A search is worth repeating once the vectors have come, but not for each batch of them.
  let wasSettled = true;
  async function refresh(topics) {
    const isSettled = overview.model.ready && !overview.model.pending;
    const isNews = !topics || topics.has("data") || isSettled !== wasSettled;
    wasSettled = isSettled;
    if (isNews) await Promise.all([filters.refresh(), load(), detail?.refresh()]);
  }

  return { element, topics: ["data", "model"], refresh };
}

async function find(query, params, limit) {
  const { results, mode } = await call("agent_memory_search", { ...params, query, limit, countAccess: false });
  return { shown: results, hasMore: results.length === limit, mode };
}

async function newest({ since, ...params }, limit) {
  const { memories, nextCursor } = await call("agent_memory_list", { ...params, limit });
  const shown = memories.filter(({ createdAt }) => !since || new Date(createdAt) >= since);
  return { shown, hasMore: nextCursor !== null && shown.length === limit };
}
