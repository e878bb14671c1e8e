// The programs that use memoryd, with their bindings and tokens.

import { call } from "../api.js";
import { badge, button, command, empty, heading, select } from "../controls.js";
import { ask, notify } from "../dialogs.js";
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

  /** A binding can lead elsewhere than it says, as when its domain is gone. Then the choice shows where it leads. */
  function binding({ clientId, binding, memoryScope }) {
    const choices = [
      ["", said.isolated, `host:${clientId}`],
      [OWNER, words.partitions.own, overview.own],
      ...overview.domains.map((domain) => [domain.id, domain.name, domain.memoryScope]),
    ];
    const [current] = choices.find(([, , scope]) => scope === memoryScope) ?? [binding ?? ""];
    const bind = async (value) => {
      const bound = await call("host_bridge_bind", { clientId, binding: value || null });
      notify(said.bound(clientId, overview.nameOf(bound.memoryScope)));
    };
    return select(said.binding(clientId), choices, current, bind, `binding:${clientId}`);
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
