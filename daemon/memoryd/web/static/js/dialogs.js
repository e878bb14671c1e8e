// Modal dialogs, and passing notices.

import { byKey, h } from "./dom.js";
import { words } from "./words.js";

const NOTICE_MILLISECONDS = 4000;

/** Show a modal dialog. When it closes, the focus returns to its opener, even if that was drawn anew meanwhile. */
export function openDialog(kind, label, ...children) {
  const key = document.activeElement?.dataset.key;
  const dialog = h(`dialog.${kind}`, { "aria-label": label }, children);
  dialog.addEventListener("close", () => {
    dialog.remove();
    if (key) (byKey(document, key) ?? document.querySelector("main"))?.focus({ preventScroll: true });
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Ask before acting. `act` gets the form's values; if it fails, the dialog stays, with all that was typed. */
export function ask({ title, text, fields = [], confirm, danger = false, act }) {
  const problem = h("p.problem", { role: "alert" });
  const submit = h(`button.button.${danger ? "destructive" : "primary"}`, confirm);
  const cancel = h("button.button", { type: "button", autofocus: danger, onclick: () => dialog.close() }, words.cancel);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (submit.ariaBusy) return;
    submit.ariaBusy = "true";
    try {
      await act(Object.fromEntries(new FormData(event.target)));
      dialog.close();
    } catch (error) {
      problem.textContent = explain(error);
    }
    submit.ariaBusy = null;
  };
  const form = h(
    "form",
    { onsubmit },
    h("h2", title),
    text && h("p", text),
    fields,
    problem,
    h("footer", cancel, submit),
  );
  const dialog = openDialog("question", title, form);
}

/** Say something in passing. An error stays until it is clicked, or another notice comes. */
export function notify(said) {
  const isError = said instanceof Error;
  const properties = { popover: "manual", role: isError ? "alert" : "status", onclick: () => notice.remove() };
  const notice = h(isError ? ".notice.bad" : ".notice", properties, isError ? explain(said) : said);
  document.querySelector(".notice")?.remove();
  document.body.append(notice);
  notice.showPopover();
  if (!isError) setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
}

export const explain = (error) => error.message || words.failed;
