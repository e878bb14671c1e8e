// What every view needs to know: the owner's partitions and domains, the model, and the partition being looked at.

import { call } from "./api.js";
import { serial } from "./dom.js";
import { words } from "./words.js";

export class Overview {
  own = null;
  partitions = [];
  domains = [];
  model = null;
  onChoose = () => {};
  #chosen = null;

  /** The chosen partition while it exists, else the owner's own. */
  get scope() {
    return this.partitions.some(({ scope }) => scope === this.#chosen) ? this.#chosen : this.own;
  }

  set scope(scope) {
    this.#chosen = scope;
    this.onChoose();
  }

  nameOf(scope) {
    const domain = this.domains.find(({ memoryScope }) => memoryScope === scope);
    if (domain) return domain.name;
    if (scope === this.own) return words.partitions.own;
    return scope.startsWith("host:") ? words.partitions.isolated(scope.slice("host:".length)) : scope;
  }

  loadPartitions = serial(async () => {
    const methods = ["agent_memory_whoami", "agent_memory_scope_summary", "private_domain_list"];
    const [{ memoryScope }, { scopes }, { domains }] = await Promise.all(methods.map((method) => call(method)));
    this.own = memoryScope;
    this.domains = domains;
    const counts = new Map(scopes.map((each) => [each.memoryScope, each]));
    const known = new Set([this.own, ...domains.map((domain) => domain.memoryScope), ...counts.keys()]);
    this.partitions = [...known].map((scope) => ({
      scope,
      name: this.nameOf(scope),
      domain: domains.find((domain) => domain.memoryScope === scope),
      count: counts.get(scope)?.count ?? 0,
      inactive: counts.get(scope)?.inactive ?? 0,
    }));
  });

  loadModel = serial(async () => {
    this.model = await call("agent_memory_embedding_status");
  });
}
