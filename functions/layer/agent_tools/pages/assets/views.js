// Results made easy to read. A view gives a tone and a one-line verdict. It may give details, and
// a product: the id, label, text and fileName of what a person came to take away.

import { count, element, firstIfCut, name, snippet, table, valueBox } from "./elements.js";
import { format, parse, parseDocument, setMember } from "./exact-json.js";
import { mergeView, reconcileView } from "./merge-views.js";
import { PAGE } from "./page.js";
import { inPageWords } from "./words.js";

const VIEWS = new Map([
  ["merge_json", mergeView],
  ["resolve_json_pointers", pointerView],
  ["compare_vector_clocks", clockView],
  ["diff_json", diffView],
  ["apply_json_patch", patchView],
  ["reconcile_versions", reconcileView],
]);

export function resultView(answer, work) {
  const view = (VIEWS.get(PAGE.tool) ?? plainView)(answer, work);
  const warnings = answer.result.get("warnings")?.value;
  if (!warnings) return view;
  const isBroken = warnings.some(({ code }) => code === "check_failed");
  const advice = `Read the ${warnings.length > 1 ? "warnings" : "warning"} below.`;
  const verdict = `${view.verdict} ${isBroken ? "The result is broken." : advice}`;
  return { ...view, tone: isBroken ? "bad" : "warn", verdict, warnings };
}

export function warningView({ code, message }) {
  const { warnings, wholeWarnings } = PAGE.words;
  const headline = warnings[code] && [element("strong", warnings[code]), " "];
  return element("p.warning", wholeWarnings[code] ?? [headline, inPageWords(message)]);
}

function plainView({ result }) {
  const product = { id: "plain", label: "Result", text: format(result, 72) };
  return { tone: "good", verdict: "Done.", product: { ...product, fileName: "result.json" } };
}

function valueCell(node) {
  return node && valueBox(format(node, 40));
}

function pointerView({ result, call }) {
  const lookups = result.get("results").children;
  const missed = (lookup) => !lookup.get("found").value;
  const found = lookups.length - lookups.filter(missed).length;
  const cellsOf = (lookup) => [
    name(lookup.get("pointer").value),
    ...(lookup.get("found").value
      ? [element("mark.good", "found"), valueCell(call.part(lookup.get("value")))]
      : [element("mark.bad", "not found"), lookup.get("error").get("message").value]),
  ];
  return {
    tone: found === lookups.length ? "good" : "warn",
    verdict: `Found ${found} of ${count(lookups.length, "pointer")}.`,
    details: table(["Pointer", "Outcome", "Value or cause"], firstIfCut(lookups, missed), cellsOf),
  };
}

function clockView({ result, call }) {
  const { relation, witnesses } = result.value;
  const ahead = { left: new Set(witnesses.left_ahead), right: new Set(witnesses.right_ahead) };
  const counterCell = (side, actor) => {
    const counter = call.get(side).get(actor);
    const shown = counter ? element("code", counter.text) : element("i.absent", "absent");
    return [shown, ahead[side].has(actor) && [" ", element("mark", "ahead")]];
  };
  const cellsOf = ([actor, { text }]) =>
    [name(actor), counterCell("left", actor), counterCell("right", actor), element("code", text)];
  const isWitness = ([actor]) => ahead.left.has(actor) || ahead.right.has(actor);
  const actors = firstIfCut([...result.get("merged").members], isWitness);
  return {
    tone: relation === "concurrent" ? "warn" : "good",
    verdict: PAGE.words.relations[relation],
    details: table(["Actor", "Left", "Right", "Merged"], actors, cellsOf),
  };
}

function diffView({ result, call }) {
  if (result.get("equal").value) {
    const isLenient = call.isOn("ignore_order") || call.get("ignore")?.children.length;
    const ignored = isLenient ? ", apart from what you chose to ignore" : "";
    return { tone: "good", verdict: `The documents are equal${ignored}.` };
  }
  const operations = call.part(result.get("patch")).children;
  const cellsOf = (operation) => [
    element("mark", operation.get("op").value),
    [
      operation.get("from") && [name(operation.get("from").value), " to "],
      name(operation.get("path").value),
    ],
    valueCell(operation.get("old")),
    valueCell(operation.get("value")),
  ];
  // The page asks for the old values, for its table. They are no part of a standard patch.
  const wantsOld = call.get("include_old");
  const texts = operations.map(({ text }) => (wantsOld ? text : setMember(text, "old", undefined)));
  const text = format(parse(`[${texts.join()}]`), 88);
  const label = call.isOn("by_id") ? "Patch, whose ids only this service reads" : "Patch";
  return {
    tone: "good",
    verdict: `The documents differ by ${count(operations.length, "operation")}.`,
    details: table(["Operation", "Path", "Old", "New"], operations, cellsOf),
    product: { id: "patch", label, text, fileName: "patch.json" },
  };
}

function patchView({ result, call }, work) {
  if (result.get("applied").value) {
    const text = call.document(result.get("document"));
    const fileName = work.fileName("document") ?? `patched.${call.extension}`;
    const product = { id: "patched", label: "Patched document", text, fileName };
    return { tone: "good", verdict: "Applied.", product };
  }
  const { operation_index: index, message } = result.get("error").value;
  const patch = call.get("patch");
  const operations = (patch.isString ? parseDocument(patch.value) : patch).children;
  return {
    tone: "warn",
    verdict: `Not applied. Operation ${index + 1} of ${operations.length} failed.`,
    details: [
      element("p.message", inPageWords(message)),
      snippet("operation", "The operation that failed", format(operations[index], 88)),
    ],
  };
}
