// The dialogs that create, rename and delete a private domain.

import { call } from "../api.js";
import { field } from "../controls.js";
import { ask } from "../dialogs.js";
import { h } from "../dom.js";
import { words } from "../words.js";

const said = words.domains;

export function createDomain() {
  const act = ({ name }) => call("private_domain_create", { name: name.trim() });
  ask({ title: said.create, fields: nameField(""), confirm: said.createConfirm, act });
}

export function renameDomain({ id, name: old }) {
  const act = ({ name }) => call("private_domain_rename", { id, name: name.trim() });
  ask({ title: said.renameTitle(old), fields: nameField(old), confirm: said.rename, act });
}

/** If it was empty and no longer is, the daemon refuses, since no fate was chosen for its memories. */
export function deleteDomain({ domain, count, inactive }, own) {
  const fates = { move: { moveTo: own }, erase: { clear: true } };
  const options = Object.keys(fates).map((fate) => h("option", { value: fate }, said.fates[fate]));
  const held = count + inactive;
  const label = held > 0 ? said.fate(held) : said.fateOfFiles;
  ask({
    title: said.deleteTitle(domain.name),
    text: said.deleteText,
    fields: held + domain.files > 0 && field(label, h("span.select", h("select", { name: "fate" }, options))),
    confirm: said.delete,
    danger: true,
    act: ({ fate }) => call("private_domain_delete", { id: domain.id, ...fates[fate] }),
  });
}

function nameField(value) {
  const properties = { name: "name", value, required: true, pattern: ".*\\S.*", maxLength: 256, autocomplete: "off" };
  return field(said.name, h("input", { ...properties, placeholder: said.example }));
}
