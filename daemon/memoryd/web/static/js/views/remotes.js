// The dialogs that set sync up, with a folder or a bucket.

import { call } from "../api.js";
import { field } from "../controls.js";
import { ask } from "../dialogs.js";
import { h } from "../dom.js";
import { words } from "../words.js";

const FILE = "file://";
const INTERVALS = [0, 15, 60, 1440];
const said = words.sync;

export function setUpFolder(status, onDone) {
  const value = status.remote && decodeURIComponent(status.remote.slice(FILE.length));
  const fields = [
    field(said.path, input("remote", { value, required: true, pattern: "\\s*(/|file://).*" }), said.pathHint),
  ];
  const url = (path) => (path.startsWith(FILE) ? path : FILE + path.split("/").map(encodeURIComponent).join("/"));
  setUp(said.useFolder, fields, url, status, onDone);
}

export function setUpBucket(status, onDone) {
  const key = { required: !status.hasCredentials, placeholder: status.hasCredentials ? said.unchanged : null };
  const fields = [
    field(
      said.bucketName,
      input("remote", { value: status.remote, required: true, placeholder: "s3://bucket/prefix" }),
    ),
    h(
      ".columns",
      field(said.endpoint, input("endpoint", { value: status.endpoint, type: "url", placeholder: said.endpointHint })),
      field(said.region, input("region", { value: status.region, placeholder: "us-east-1" })),
      field(said.keyId, input("accessKeyId", key)),
      field(said.secret, input("secretAccessKey", { ...key, type: "password" })),
    ),
  ];
  setUp(said.useBucket, fields, (name) => (name.includes("://") ? name : `s3://${name}`), status, onDone);
}

function setUp(title, fields, url, { userId, intervalMinutes }, onDone) {
  const intervals = [...new Set([...INTERVALS, intervalMinutes])].map((value) =>
    h("option", { value }, said.every(value)),
  );
  const common = h(
    ".columns",
    field(said.timer, h("span.select", h("select", { name: "intervalMinutes", value: intervalMinutes }, intervals))),
    !userId && field(said.user, input("userId", { placeholder: said.userHint })),
  );
  const act = async (values) => {
    const typed = Object.entries(values).map(([name, value]) => [name, value.trim()]);
    const given = Object.fromEntries(typed.filter(([, value]) => value));
    const params = { ...given, remote: url(given.remote ?? ""), intervalMinutes: Number(given.intervalMinutes) };
    await call("agent_memory_sync_setup", params);
    onDone();
  };
  ask({
    title,
    text: userId ? said.setUpText : said.setUpText + said.signsIn,
    fields: [fields, common],
    confirm: said.connect,
    act,
  });
}

const input = (name, properties) => h("input", { name, autocomplete: "off", spellcheck: false, ...properties });
