// The pairs in which a newer memory may replace an older one.

import { call } from "../api.js";
import { button, empty, heading, partitionSelect } from "../controls.js";
import { notify } from "../dialogs.js";
import { draw, h, serial } from "../dom.js";
import { day, percent, words } from "../words.js";

export function review(overview) {
  const said = words.review;
  const partition = h(".contents");
  const list = h(".stack");

  const refresh = serial(async () => {
    partitionSelect(partition, overview, words.filters.partition, (scope) => {
      overview.scope = scope;
      return refresh();
    });
    draw(list, await call("agent_memory_pairs", { memoryScope: overview.scope }), ({ pairs, total }) => [
      pairs.map(pair),
      !total && empty("check", said.none, said.noneText),
      total > pairs.length && h("p.more", said.more(total - pairs.length)),
    ]);
  });

  function pair({ older, newer, likelihood }) {
    const choice = (keep, kind) => {
      const settle = async () => {
        await call("agent_memory_settle_pair", {
          memoryScope: older.memoryScope,
          older: older.id,
          newer: newer.id,
          keep,
        });
        notify(keep === "both" ? said.keptBoth : said.kept);
        await refresh();
      };
      return button(said.keep[keep], settle, { kind, key: `${keep}:${older.id}:${newer.id}` });
    };
    const side = (label, { content, createdAt }) =>
      h("div", h(".meta", h("strong", label), day(createdAt)), h("p.content", { dir: "auto" }, content));
    return h(
      "article.panel.pair",
      h(".sides", side(said.older, older), side(said.newer, newer)),
      h(
        "footer",
        h("span.hint", said.likelihood(percent(likelihood))),
        h(".actions", choice("both", "quiet"), choice("older"), choice("newer", "primary")),
      ),
    );
  }

  return { element: h("section", heading(said.title, said.lead, partition), list), topics: ["data"], refresh };
}
