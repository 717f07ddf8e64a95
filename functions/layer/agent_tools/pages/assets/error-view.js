// An error from a tool, said once, with a way to the place of a syntax error.

import { goTo, textIn } from "./editor.js";
import { button, byId, element, table } from "./elements.js";
import { isJson } from "./exact-json.js";
import { clockSnippet } from "./merge-views.js";
import { PAGE } from "./page.js";
import { inPageWords, labelAt } from "./words.js";

// A message starts with a pointer if the error is in a document that travelled as text.
const PLACE = /^(?<pointer>\/\S*)?.* line (?<line>\d+), column (?<column>\d+)/s;

export function errorView(error, actions) {
  const { code, message, details } = error.value;
  const cellsOf = (problem) => [labelAt(problem.path), inPageWords(problem.message)];
  return {
    tone: "bad",
    verdict: PAGE.words.errors[code] ?? "The tool failed.",
    details: [
      details?.length
        ? table(["Where", "Problem"], details, cellsOf)
        : element("p.message", inPageWords(message)),
      code === "invalid_json" && remedies(message.match(PLACE)?.groups ?? {}, actions),
      clockSnippet("clock", "that of the missing version", error.get("clock")),
    ],
  };
}

function remedies({ pointer = "/arguments", line, column }, actions) {
  const editor = () => byId(pointer.slice(1)); // The element is replaced when its text is.
  if (!line || !editor()) return undefined;
  const go = () => goTo(editor(), line, column);
  const lines = textIn(editor()).trim().split("\n");
  const isDocument = !["/arguments", "/patch"].includes(pointer);
  const mayBeLines = isDocument && byId("syntax").value !== "jsonl" && lines.every(isJson);
  return element(
    "p.buttons",
    mayBeLines && button("Read as JSON Lines", () => actions.setOption("syntax", "jsonl")),
    button(`Go to line ${line}, column ${column} of ${labelAt(pointer)}`, go),
    isDocument && element("span.note", "If the text is right, choose its format under “Read as”."),
  );
}
