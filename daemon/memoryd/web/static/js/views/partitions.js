// Partitions with their counts, and private domains.

import { call, exported } from "../api.js";
import { button, field, heading, section } from "../controls.js";
import { ask, notify } from "../dialogs.js";
import { draw, h } from "../dom.js";
import { icon } from "../icons.js";
import { number, words } from "../words.js";
import { createDomain, deleteDomain, renameDomain } from "./domains.js";

const EXTENSIONS = { jsonl: "jsonl", markdown: "md" };

export function partitions(overview) {
  const said = words.partitions;
  const [own, domains, others] = [h("div"), h("div"), h("div")];

  async function refresh() {
    const [first, ...rest] = overview.partitions;
    draw(own, [first], table);
    draw(
      domains,
      rest.filter(({ domain }) => domain),
      (rows) => table(rows) || h("p.panel.blank", words.domains.none),
    );
    draw(
      others,
      rest.filter(({ domain }) => !domain),
      (rows) => table(rows) || h("p.panel.blank", said.noOthers),
    );
  }

  async function reload() {
    await overview.loadPartitions();
    await refresh();
    notify(said.refreshed);
  }

  const table = (rows) => rows.length > 0 && h("ul.panel.rows", rows.map(row));

  function row(partition) {
    const { scope, name, domain, count, inactive } = partition;
    const action = (label, act, kind = "") =>
      button(label, act, { kind: `quiet small ${kind}`, key: `${label}:${scope}` });
    const browse = { href: "#/memories", "data-key": scope, onclick: () => (overview.scope = scope) };
    return h(
      "li.row",
      { "aria-label": name },
      h(".emblem", icon(domain ? "lock" : scope.startsWith("host:") ? "clients" : "person")),
      h(".subject", h("a", browse, name), h("code", scope)),
      h(".amount", h("strong", number(count)), h("small", inactive ? said.inactive(inactive) : said.unit(count))),
      h(
        ".actions",
        domain && [
          action(words.domains.rename, () => renameDomain(domain)),
          action(words.domains.delete, () => deleteDomain(partition, overview.own), "danger"),
        ],
        count + inactive > 0 && [
          action(said.export, () => exportFrom(partition)),
          action(said.rebuild, () => rebuild(partition)),
          action(said.clear, () => clear(partition), "danger"),
        ],
      ),
    );
  }

  const element = h(
    "section",
    heading(
      said.title,
      said.lead,
      button(said.refresh, reload, { symbol: "sync" }),
      button(said.exportAll, () => exportFrom(null), { key: "export" }),
    ),
    own,
    section(
      words.domains.title,
      words.domains.lead,
      button(words.domains.create, createDomain, { symbol: "add", key: "domain" }),
    ),
    domains,
    section(said.others, said.othersLead),
    others,
  );
  return { element, topics: ["data"], refresh };
}

function exportFrom(partition) {
  const said = words.partitions;
  const formats = Object.keys(EXTENSIONS).map((format) => h("option", { value: format }, said.formats[format]));
  const act = async ({ format }) => {
    const href = URL.createObjectURL(await exported({ format, ...(partition && { memoryScope: partition.scope }) }));
    const name = (partition?.scope ?? "all").replace(/[:/]/g, "-");
    h("a", { href, download: `memoryd-${name}.${EXTENSIONS[format]}` }).click();
    setTimeout(URL.revokeObjectURL, 60_000, href);
  };
  const fields = field(said.format, h("span.select", h("select", { name: "format" }, formats)));
  ask({ title: partition ? said.exportTitle(partition.name) : said.exportAll, fields, confirm: said.export, act });
}

function rebuild({ scope, name }) {
  const said = words.partitions;
  const act = async () => {
    await call("agent_memory_rebuild", { memoryScope: scope });
    notify(said.rebuilt);
  };
  ask({ title: said.rebuildTitle(name), text: said.rebuildText, confirm: said.rebuild, act });
}

function clear({ scope, name, count, inactive }) {
  const said = words.partitions;
  const act = async () =>
    notify(said.cleared((await call("agent_memory_clear_scope", { memoryScope: scope })).deleted));
  ask({ title: said.clearTitle(name), text: said.clearText(count + inactive), confirm: said.clear, danger: true, act });
}
