// Says what the tools call rules and arguments in the page's own words.

import { byId } from "./elements.js";
import { PAGE } from "./page.js";

export function ruleLabel({ merge, key, unordered }) {
  const label = key === undefined ? PAGE.words.rules[merge][0] : `Merge by ${JSON.stringify(key)}`;
  return unordered ? `${label}, in any order` : label;
}

export const ruleMeaning = ({ merge }) => PAGE.words.rules[merge][1];

/** The label of the control that holds the argument at this pointer, or else the pointer. */
export function labelAt(pointer) {
  const control = byId(pointer.slice(1));
  return control?.ariaLabel ?? control?.labels?.[0]?.textContent.trim() ?? pointer;
}

/** A tool's error or warning, with the page's controls in place of the arguments that they set. */
export function inPageWords(message) {
  const syntaxLabel = (syntax) => byId("syntax")?.querySelector(`[value=${syntax}]`).text ?? syntax;
  return message
    .replace(/^\/[\w/]+(?= )/, labelAt)
    .replace(/"syntax": "(json[cl]?)"/, (_, syntax) => `“${syntaxLabel(syntax)}” under “Read as”`)
    .replace(/\bpass (?=“)/, "choose ")
    .replace(/(?<![\w"/])(create_parents|by_id)\b/, (name) => `“${labelAt(`/${name}`)}”`);
}
