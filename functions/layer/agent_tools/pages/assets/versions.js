// The reconcile page's versions: their editors, and the arguments after a change to their list.

import { byId } from "./elements.js";
import { setElements, setMember } from "./exact-json.js";

const FIRST_LETTER = 10; // In base 36, the digits from 10 on are A, B, C and so on.

export function versionPanel(index) {
  const panel = byId("version").content.firstElementChild.cloneNode(true);
  const filledIn = (text) => text.replace("{index}", index).replace("{number}", index + 1);
  for (const part of [panel, ...panel.querySelectorAll("*")]) {
    for (const attribute of part.attributes) attribute.value = filledIn(attribute.value);
  }
  panel.querySelector("label").textContent = `Version ${index + 1}`;
  return panel;
}

export function withNewVersion({ text, versions }) {
  const idAt = (number) => JSON.stringify(number.toString(36).toUpperCase());
  let number = FIRST_LETTER;
  while (versions.some((version) => version.get("id")?.text === idAt(number))) number++;
  const texts = versions.map((version) => version.text);
  return setElements(text, "versions", [...texts, `{"id": ${idAt(number)}}`]);
}

export function withoutVersion({ text, versions }, index) {
  return setElements(text, "versions", versions.toSpliced(index, 1).map((one) => one.text));
}

/** The same merge as a history: base is its first version, and each other made one edit of it. */
export function asHistory(call) {
  const start = `{"id": "base", "clock": {}, "document": ${call.get("base").text}}`;
  const clockOf = (version) => JSON.stringify({ [version.get("id")?.value]: 1 });
  const edits = call.versions.map((version) => setMember(version.text, "clock", clockOf(version)));
  return setElements(setMember(call.text, "base", undefined), "versions", [start, ...edits]);
}

/** A history without its clocks, and with its first version as base. */
export function asEditsOfBase({ text, versions: [first, ...others] }) {
  const base = first?.get("document")?.text ?? '""';
  const edits = others.map((version) => setMember(version.text, "clock", undefined));
  const withBase = setMember(setMember(text, "actor", undefined), "base", base);
  return setElements(withBase, "versions", edits);
}
