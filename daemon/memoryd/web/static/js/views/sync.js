// Sync: where it goes, how the last one went, and a preview of the next.

import { call } from "../api.js";
import { button, empty, facts, heading } from "../controls.js";
import { ask, explain, notify } from "../dialogs.js";
import { draw, h, serial } from "../dom.js";
import { moment, number, words } from "../words.js";
import { modelProgress } from "./model.js";
import { setUpBucket, setUpFolder } from "./remotes.js";

export function sync(overview) {
  const said = words.sync;
  const [place, outcome, model] = [h(".contents"), h(".contents", { role: "status" }), h(".contents")];
  // Asking the remote takes time and may cost money, so its summary is only fetched when the owner does something.
  let summary = {};
  let run = null;

  const show = serial(async () => {
    const status = await call("agent_memory_sync_status", { fetch: false });
    draw(place, [status, summary], () => (status.remote ? panel(status) : welcome(status)));
    draw(outcome, status.remote && run, (shown) => shown && report(shown));
    const awaitsModel = status.remote && overview.model.pending > 0;
    draw(model, awaitsModel && overview.model, (shown) => shown && h(".panel.padded", modelProgress(shown)));
  });

  const fetchSummary = serial(async () => {
    const { meta, metaError } = await call("agent_memory_sync_status");
    summary = { meta, metaError };
    await show();
  });

  async function exchange(direction, dryRun = false) {
    const mine = (run = { dryRun });
    await show();
    try {
      mine.result = await call("agent_memory_sync", { direction, dryRun });
    } catch (error) {
      mine.error = explain(error);
    }
    await Promise.all([show(), fetchSummary()]);
  }

  function previewNewRemote() {
    summary = {};
    exchange("both", true).catch(notify);
  }

  function welcome(status) {
    const bucket = button(said.useBucket, () => setUpBucket(status, previewNewRemote), {
      kind: "primary",
      key: "bucket",
    });
    const folder = button(said.useFolder, () => setUpFolder(status, previewNewRemote), { key: "folder" });
    return [
      status.metaError && h("p.problem", status.metaError),
      empty("sync", said.none, said.noneText, h(".actions", bucket, folder)),
    ];
  }

  function panel(status) {
    const { remote, endpoint, userId, lastSync, lastError, intervalMinutes } = status;
    const { meta, metaError } = summary;
    const isBucket = remote.startsWith("s3:");
    const change = () => (isBucket ? setUpBucket : setUpFolder)(status, previewNewRemote);
    const problem = !run?.error && (metaError ?? lastError);
    return h(
      ".panel.padded",
      h(
        ".headline",
        h(
          "div",
          h("h2", isBucket ? said.bucket : said.folder),
          h("p.hint", h("code", isBucket ? remote : decodeURI(remote))),
        ),
        h(
          ".actions",
          button(said.change, change, { kind: "quiet small", key: "change" }),
          button(said.forget, forget, { kind: "quiet small danger", key: "forget" }),
        ),
      ),
      problem && h("p.problem", problem),
      facts([
        [said.endpoint, endpoint && h("code", endpoint)],
        [said.user, userId ? h("code", userId) : said.signedOut],
        [said.holds, meta && said.holding(meta.totalMemories, moment(meta.updatedAt))],
        [said.last, lastSync ? moment(lastSync) : said.never],
        [said.timer, said.every(intervalMinutes)],
      ]),
      h(
        ".actions",
        button(said.now, () => exchange("both"), { kind: "primary", symbol: "sync", key: "both" }),
        button(said.preview, () => exchange("both", true), { key: "preview" }),
        button(said.push, () => exchange("push"), { kind: "quiet", key: "push" }),
        button(said.pull, () => exchange("pull"), { kind: "quiet", key: "pull" }),
      ),
    );
  }

  function forget() {
    const act = async () => {
      await call("agent_memory_sync_forget");
      [summary, run] = [{}, null];
      await show();
    };
    ask({ title: said.forgetTitle, text: said.forgetText, confirm: said.forget, danger: true, act });
  }

  async function refresh(topics) {
    await show();
    if (!topics) fetchSummary().catch(notify);
  }

  const element = h("section", heading(said.title, said.lead), h(".stack", place, outcome, model));
  return { element, topics: ["data", "model"], refresh };
}

function report({ dryRun, result, error }) {
  const said = dryRun ? words.sync.planned : words.sync.done;
  if (error) return h("p.problem", error);
  if (!result) return h(".panel.padded", h("h2", said.running), h("progress", { "aria-label": said.running }));
  const others = result.otherPushed + result.otherPulled;
  const figure = (name) => h("div", h("strong", number(result[name])), h("span.hint", said[name]));
  return h(
    ".panel.padded",
    h("div", h("h2", said.title), h("p.hint", said.text)),
    h(".figures", ["pushed", "pulled", "conflicts"].map(figure)),
    others > 0 && h("p.hint", words.sync.others(others)),
    result.conflicts > 0 && h("p.hint", words.sync.conflicts),
    result.warnings.map((warning) => h("p.problem", warning)),
  );
}
