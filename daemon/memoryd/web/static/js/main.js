// Signs in, shows the view that the address names, and keeps it up to date.
//
// A view is a function of the overview. It returns its `element`, the `topics` that it follows, and `refresh`.

import { call, isLink, listen, signIn } from "./api.js";
import { notify } from "./dialogs.js";
import { serial } from "./dom.js";
import { applyTheme, buildFrame, showSignedOut } from "./frame.js";
import { Overview } from "./overview.js";
import { clients } from "./views/clients.js";
import { memories } from "./views/memories.js";
import { model } from "./views/model.js";
import { partitions } from "./views/partitions.js";
import { review } from "./views/review.js";
import { sync } from "./views/sync.js";
import { words } from "./words.js";

const VIEWS = { memories, review, partitions, clients, sync, model };

function start() {
  const overview = new Overview();
  const changed = new Set();
  const made = {};
  let frame, view;

  function navigate() {
    const name = Object.keys(VIEWS).find((each) => location.hash === `#/${each}`) ?? "memories";
    view = made[name] ??= VIEWS[name](overview);
    frame.show(name, view.element);
    return view.refresh().catch(notify);
  }

  // Finding pairs can wait for the model, so nothing else waits for it.
  const countPairs = serial(async () => {
    frame.showPairs((await call("agent_memory_pairs", { memoryScope: overview.scope, limit: 1 })).total);
  });

  const catchUp = serial(async () => {
    if (document.hidden && frame) return;
    const began = performance.now();
    const topics = new Set(changed);
    changed.clear();
    const isData = topics.has("data");
    await Promise.all([isData && overview.loadPartitions(), (isData || topics.has("model")) && overview.loadModel()]);
    if (!frame) {
      frame = buildFrame(Object.keys(VIEWS));
      overview.onChoose = () => countPairs().catch(notify);
      addEventListener("hashchange", navigate);
      navigate();
    } else if (view.topics.some((topic) => topics.has(topic))) {
      await view.refresh(topics);
    }
    frame.showModel(overview.model);
    if (isData) countPairs().catch(notify);
    // During a bulk load, keeping up must not take more than a share of the daemon's time.
    await new Promise((resolve) => setTimeout(resolve, Math.min(2 * (performance.now() - began), 2000)));
  });

  document.addEventListener("visibilitychange", () => catchUp().catch(notify));
  listen((topics) => {
    topics.forEach((topic) => changed.add(topic));
    catchUp().catch(notify);
  }, showSignedOut);
}

document.documentElement.lang = words.locale;
applyTheme();
addEventListener("hashchange", () => isLink() && location.reload());
if (await signIn()) start();
else showSignedOut();
