// Talks to the daemon: signing in, commands, downloads, and word of changes.

const SESSION = "memoryd.session";
const SIGNED_OUT = 4401;
const RETRY_MILLISECONDS = [200, 1000];

export const isLink = () => location.hash.startsWith("#link_");

/** Trade the link's code for a session, which only this tab of this origin can read. False if there is neither. */
export async function signIn() {
  if (isLink()) {
    const code = location.hash.slice(1);
    history.replaceState(null, "", location.pathname);
    const response = await post("session", null, code);
    if (response.ok) sessionStorage.setItem(SESSION, (await response.json()).session);
  }
  return sessionStorage.getItem(SESSION) !== null;
}

export async function call(method, params = {}) {
  const response = await post("rpc", JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
  const { result, error } = await response.json();
  if (error) throw Object.assign(new Error(error.message), { kind: error.data?.kind });
  return result;
}

export async function exported(params) {
  const response = await post(`export?${new URLSearchParams(params)}`);
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response.blob();
}

/** Call `onChange` with the topics of each change, and `onEnd` once the session or the daemon is gone. */
export function listen(onChange, onEnd, failures = 0) {
  const socket = new WebSocket(`ws://${location.host}${location.pathname}live`);
  socket.onopen = () => socket.send(sessionStorage.getItem(SESSION));
  socket.onmessage = ({ data }) => {
    failures = 0;
    onChange(JSON.parse(data));
  };
  socket.onclose = ({ code }) => {
    if (code === SIGNED_OUT || failures === RETRY_MILLISECONDS.length) onEnd();
    else setTimeout(listen, RETRY_MILLISECONDS[failures], onChange, onEnd, failures + 1);
  };
}

function post(path, body, secret = sessionStorage.getItem(SESSION)) {
  return fetch(path, { method: "POST", body, headers: { Authorization: `Bearer ${secret}` } });
}
