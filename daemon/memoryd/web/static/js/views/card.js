// One memory in a list, and why a search found it.

import { badge } from "../controls.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { commonWords, day, percent, words } from "../words.js";

const EXCERPT = 400;
const LEAD = 80;
const MOST_TAGS = 5;
const MOST_BOOSTS = 2;
const SMALLEST_BOOST = 0.1;

export function card(memory, { names, pattern, open }) {
  const { id, title, content, tags, match } = memory;
  const hasTitle = title && !content.startsWith(title.replace(/(…|\.\.\.)$/, ""));
  return h(
    "button.card",
    { "data-key": `memory:${id}`, onclick: () => open(memory) },
    h(
      "span.said",
      hasTitle && h("strong", { dir: "auto" }, marked(title, pattern)),
      h("span.text", { dir: "auto" }, marked(excerpt(content, pattern), pattern)),
      h(
        "span.meta",
        origin(memory, names),
        tags.slice(0, MOST_TAGS).map((tag) => h("span.tag", `#${tag}`)),
      ),
    ),
    match && why(match),
  );
}

export function origin({ createdAt, level, projectId, speaker, category, path, line, state }, names) {
  return [
    state !== "active" && badge(words.states[state], "warm"),
    category && badge(categoryName(category)),
    h("span", path ? `${path.split("/").pop()}:${line}` : day(createdAt)),
    speaker && h("span.with-icon", icon("person"), speaker),
    level === "project" && h("span.with-icon", icon("folder"), names[projectId] ?? projectId),
    level === "session" && h("span", words.levels.session),
  ];
}

export const categoryName = (name) => (Object.hasOwn(words.categories, name) ? words.categories[name] : name);

export function why({ meaning, keywords, boosts }) {
  const said = words.why;
  const gauge = (label, value) => {
    const share = Math.min(Math.max(value, 0), 1);
    return [h("span", label), h("progress", { value: share, "aria-hidden": true }), h("span.figure", percent(share))];
  };
  const reasons = Object.entries(boosts)
    .filter(([name, boost]) => boost >= SMALLEST_BOOST && said.boosts[name])
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_BOOSTS);
  return h(
    "span.why",
    { title: said.title },
    meaning !== null && gauge(said.meaning, meaning),
    gauge(said.keywords, keywords),
    reasons.map(([name]) => h("span.boost", `+ ${said.boosts[name]}`)),
  );
}

/** Finds the query's telling words: at the start of a word, or anywhere in a script that has no spaces. */
export function queryPattern(query) {
  const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(query.toLowerCase())];
  const telling = segments.filter((each) => each.isWordLike && !commonWords.has(each.segment));
  const sources = telling.map(({ segment }) => {
    const literal = segment.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return /^\w/.test(segment) ? `\\b${literal}${segment.length < 3 ? "\\b" : ""}` : literal;
  });
  return sources.length ? new RegExp(`(${sources.join("|")})`, "i") : null;
}

function excerpt(text, pattern) {
  const found = pattern ? text.search(pattern) : 0;
  const start = found > 2 * LEAD ? found - LEAD : 0;
  return `${start ? "…" : ""}${text.slice(start, start + EXCERPT)}${start + EXCERPT < text.length ? "…" : ""}`;
}

function marked(text, pattern) {
  return pattern ? text.split(pattern).map((piece, at) => (at % 2 ? h("mark", piece) : piece)) : text;
}
