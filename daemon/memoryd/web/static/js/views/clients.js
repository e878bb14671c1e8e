// The programs that use memoryd, with their bindings and tokens.

import { call } from "../api.js";
import { badge, button, command, empty, field, heading } from "../controls.js";
import { ask } from "../dialogs.js";
import { draw, h, serial } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../words.js";

const OWNER = "__works_root__";

export function clients(overview) {
  const said = words.clients;
  const list = h(".stack");

  const refresh = serial(async () => {
    const [{ clients }, http] = await Promise.all([call("host_bridge_clients"), call("host_bridge_tokens")]);
    draw(list, [clients, http, overview.partitions], () => [
      http.problem && h("p.problem", http.problem),
      clients.length
        ? h(
            "ul.panel.rows",
            clients.map((client) => row(client, http.tokens)),
          )
        : empty("clients", said.none, said.noneText, command("memoryd setup claude-code")),
      http.tokens.length > 0 && http.baseUrl && h("p.hint", said.proxy, " ", h("code", http.baseUrl)),
    ]);
  });

  function row(client, tokens) {
    const { clientId, name, connected, aliases, memoryScope } = client;
    const isolated = `host:${clientId}`;
    const left = memoryScope !== isolated && overview.partitions.find(({ scope }) => scope === isolated)?.count;
    const hasToken = tokens.some((token) => token.clientId === clientId);
    const small = (label, act, kind = "") =>
      button(label, act, { kind: `quiet small ${kind}`, key: `${label}:${clientId}` });
    return h(
      "li.row",
      { "aria-label": clientId },
      h(".emblem", icon("clients")),
      h(
        ".subject",
        h(
          ".line",
          h("strong", name ?? clientId),
          connected && badge(said.connected, "good"),
          hasToken && badge(said.token),
        ),
        h("code", `${[clientId, ...aliases].join(", ")} → ${memoryScope}`),
      ),
      h(
        ".actions",
        left > 0 && small(said.bring(left), () => bring(isolated, memoryScope, left)),
        hasToken && small(said.revoke, () => revoke(clientId), "danger"),
        binding(client),
      ),
    );
  }

  /** It takes a dialog, since arrow keys on a bare list would bind the client to each partition that they pass. */
  function binding({ clientId, memoryScope }) {
    const choices = [
      { value: "", label: said.isolated, scope: `host:${clientId}` },
      { value: OWNER, label: words.partitions.own, scope: overview.own },
      ...overview.domains.map(({ id, name, memoryScope }) => ({ value: id, label: name, scope: memoryScope })),
    ];
    // A binding can lead elsewhere than it says, as when its domain is gone. What shows is where it leads.
    const current = choices.find(({ scope }) => scope === memoryScope) ?? choices[0];
    const act = ({ binding }) => call("host_bridge_bind", { clientId, binding: binding || null });
    const choose = () => {
      const options = choices.map(({ value, label }) => h("option", { value }, label));
      const fields = field(
        words.filters.partition,
        h("span.select", h("select", { name: "binding", value: current.value }, options)),
      );
      ask({ title: said.binding(clientId), text: said.bindingText, fields, confirm: words.editing.save, act });
    };
    const element = button(h("span", current.label), choose, {
      kind: "binding",
      symbol: "partitions",
      key: `binding:${clientId}`,
    });
    element.title = said.binding(clientId);
    return element;
  }

  function bring(from, to, count) {
    const act = () => call("agent_memory_move", { from, to });
    ask({ title: said.bring(count), text: said.bringText(overview.nameOf(to)), confirm: said.move, act });
  }

  function revoke(clientId) {
    const act = () => call("host_bridge_revoke_token", { clientId });
    ask({ title: said.revokeTitle(clientId), text: said.revokeText, confirm: said.revoke, danger: true, act });
  }

  return { element: h("section", heading(said.title, said.lead), list), topics: ["data", "clients"], refresh };
}
