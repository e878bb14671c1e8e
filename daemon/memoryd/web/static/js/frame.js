// What surrounds every view: navigation, the model's state, and the choice of language and theme.

import { command, empty } from "./controls.js";
import { draw, h } from "./dom.js";
import { icon } from "./icons.js";
import { modelState } from "./views/model.js";
import { number, otherLanguage, switchLanguage, words } from "./words.js";

const THEME = "memoryd.theme";
const THEMES = ["auto", "light", "dark"];

export function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? "auto";
}

export function buildFrame(names) {
  const main = h("main", { tabIndex: -1 });
  const pairs = h("span.count");
  const status = h("a.status", { href: "#/model" });
  const links = names.map((name) =>
    h("a", { href: `#/${name}` }, icon(name), h("span", words[name].title), name === "review" && pairs),
  );
  const language = h(
    "button.button.quiet",
    { lang: otherLanguage.locale, onclick: switchLanguage },
    otherLanguage.name,
  );
  document.body.replaceChildren(
    h("button.skip.button", { onclick: () => main.focus() }, words.skip),
    h(
      "aside.side",
      h(".brand", h("img", { src: "logo.svg", alt: "" }), "memoryd"),
      h("nav", links),
      status,
      h(".preferences", language, themeButton()),
    ),
    main,
  );
  return {
    show(name, element) {
      links.forEach((link, at) => (link.ariaCurrent = names[at] === name ? "page" : null));
      document.title = `${words[name].title} · memoryd`;
      main.replaceChildren(element);
      scrollTo(0, 0);
    },
    showModel: (model) => draw(status, modelState(model), ({ tone, text }) => [h(`span.dot.${tone}`), text]),
    showPairs: (total) => (pairs.textContent = total ? number(total) : ""),
  };
}

/** Nothing of the memories stays on a page that is signed out. */
export function showSignedOut() {
  const { title, text } = words.signedOut;
  document.body.replaceChildren(h("main.alone", empty("lock", title, text, command("memoryd ui"))));
}

function themeButton() {
  const element = h("button.button.quiet.square");
  const show = () => {
    const { theme } = document.documentElement.dataset;
    element.title = element.ariaLabel = words.themes[theme];
    element.replaceChildren(icon(theme));
  };
  element.onclick = () => {
    localStorage.setItem(THEME, THEMES[(THEMES.indexOf(document.documentElement.dataset.theme) + 1) % THEMES.length]);
    applyTheme();
    show();
  };
  show();
  return element;
}
