// The page's words, numbers and dates, in the reader's language.

import en from "./words/en.js";
import zh from "./words/zh.js";

const LANGUAGES = { en, zh };
const CHOICE = "memoryd.language";

const wanted = [localStorage.getItem(CHOICE), ...navigator.languages.map((tag) => tag.split("-")[0]), "en"];

export const language = wanted.find((code) => Object.hasOwn(LANGUAGES, code));
export const otherLanguage = language === "en" ? zh : en;
export const words = LANGUAGES[language];
export const commonWords = new Set(Object.values(LANGUAGES).flatMap((each) => each.common.split(" ")));

export function switchLanguage() {
  localStorage.setItem(CHOICE, language === "en" ? "zh" : "en");
  location.reload();
}

export const number = new Intl.NumberFormat(words.locale).format;
export const percent = new Intl.NumberFormat(words.locale, { style: "percent" }).format;

const days = new Intl.DateTimeFormat(words.locale, { dateStyle: "medium" });
const moments = new Intl.DateTimeFormat(words.locale, { dateStyle: "medium", timeStyle: "short" });

export const day = (time) => days.format(new Date(time));
export const moment = (time) => moments.format(new Date(time));
