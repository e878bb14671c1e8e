// The browser's filters, and the params that they make.

import { call } from "../api.js";
import { partitionSelect, select } from "../controls.js";
import { notify } from "../dialogs.js";
import { draw, h, serial } from "../dom.js";
import { number, words } from "../words.js";

const UNSET = { where: "", tag: "", days: "", state: "active" };
const PROJECT = "project:";
const MOST_CHOICES = 1000;
const DAY_MILLISECONDS = 86_400_000;

export class Filters {
  /** The name of each project, by id. */
  names = {};
  #overview;
  #onChange;
  #scope = null;
  #values = { ...UNSET };
  #stats = { tagCounts: {}, projectCounts: {} };
  #partition = h(".contents");
  #others = h(".contents");
  element = h(".filters", this.#partition, this.#others);

  constructor(overview, onChange) {
    this.#overview = overview;
    this.#onChange = onChange;
  }

  get isSet() {
    return Object.keys(UNSET).some((name) => this.#values[name] !== UNSET[name]);
  }

  get params() {
    const { where, tag, days, state } = this.#values;
    const projectId = where.startsWith(PROJECT) ? where.slice(PROJECT.length) : undefined;
    return {
      memoryScope: this.#overview.scope,
      state,
      projectId,
      level: projectId ? "project" : where || undefined,
      tags: tag ? [tag] : undefined,
      since: days ? new Date(Date.now() - days * DAY_MILLISECONDS) : undefined,
    };
  }

  reset() {
    this.#set(UNSET);
  }

  /** One partition's tags and projects mean nothing in another, so a change of partition unsets them. */
  refresh() {
    if (this.#scope !== this.#overview.scope) Object.assign(this.#values, { where: "", tag: "" });
    this.#scope = this.#overview.scope;
    this.#show();
    return this.#load();
  }

  #load = serial(async () => {
    this.#stats = await call("agent_memory_stats", { memoryScope: this.#scope });
    const unnamed = Object.keys(this.#stats.projectCounts).filter((id) => !Object.hasOwn(this.names, id));
    if (unnamed.length) {
      this.names = { ...this.names, ...(await call("project_names", { projectIds: unnamed })).names };
      this.#onChange();
    }
    this.#show();
  });

  #set(values) {
    Object.assign(this.#values, values);
    this.#show();
    this.#onChange();
  }

  #show() {
    const said = words.filters;
    const { where, tag } = this.#values;
    partitionSelect(this.#partition, this.#overview, said.partition, (scope) => {
      this.#overview.scope = scope;
      this.refresh().catch(notify);
      this.#onChange();
    });
    const project = where.startsWith(PROJECT) && where.slice(PROJECT.length);
    const projects = counted(this.#stats.projectCounts, project, (id) => this.names[id] ?? id);
    const choices = {
      where: [...Object.entries(said.levels), ...projects.map(([id, label]) => [PROJECT + id, label])],
      tag: [["", said.anyTag], ...counted(this.#stats.tagCounts, tag, (name) => `#${name}`)],
      days: ["", "1", "7", "30", "365"].map((days) => [days, said.periods[days]]),
      state: Object.entries(words.states),
    };
    draw(this.#others, [choices, this.#values], () =>
      Object.entries(choices).map(([name, each]) => {
        const control = select(said[name], each, this.#values[name], (value) => this.#set({ [name]: value }));
        control.classList.toggle("set", this.#values[name] !== UNSET[name]);
        return control;
      }),
    );
  }
}

/** The commonest values as choices. The chosen one stays among them, even when nothing has it any more. */
function counted(counts, chosen, label) {
  const common = Object.entries(counts)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_CHOICES);
  if (chosen && !common.some(([value]) => value === chosen)) common.push([chosen, counts[chosen] ?? 0]);
  return common.map(([value, count]) => [value, `${label(value)} (${number(count)})`]);
}
