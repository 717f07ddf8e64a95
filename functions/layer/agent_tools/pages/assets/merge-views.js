// The views of merge_json and reconcile_versions, but for their conflicts' cards.

import { clip, copyButton, count, element, name, place, snippet, table } from "./elements.js";
import { format } from "./exact-json.js";

export function mergeView({ result, call, rules, choices }, work) {
  if (!result.get("clean").value) return { tone: "warn" };
  const settled = result.get("resolved")?.value ?? [];
  const helps = [
    settled.length && `${count(settled.length, "conflict")} settled`,
    rules.length && `${count(rules.length, "rule")} of yours`,
  ].filter(Boolean);
  const outcome = result.get("warnings") ? "Merged" : "Clean merge";
  const isPatch = call.isOn("as_patches");
  const [base, ...sides] = call.documents;
  const ownName = work.fileName(...sides, base) ?? `merged.${call.extension}`;
  return {
    tone: "good",
    verdict: `${outcome}${helps.length ? `, with ${helps.join(" and ")}` : ""}.`,
    product: {
      id: "merged",
      label: isPatch ? "Merged patch" : "Merged document",
      text: call.document(result.get("merged")),
      fileName: isPatch ? "patch.json" : ownName,
    },
    details: settledByRules(settled, choices, call, result.get("merged")),
  };
}

/** Lists the conflicts that nobody has seen, since they were settled without a choice. */
function settledByRules(settled, choices, call, merged) {
  const typed = call.get("resolutions")?.value ?? [];
  const chosen = new Set([...typed, ...choices].map(({ path }) => path));
  const paths = settled.filter((path) => !chosen.has(path));
  // An index in a conflict's path is base's, so in the result it may be another element's.
  const valueAt = (path) => !/\/\d/.test(path) && call.value(merged).at(path)?.compact;
  const cellsOf = (path) => [place(path), element("code", clip(valueAt(path) || "", 80))];
  return paths.length > 0 && table(["Settled by a rule", "Now"], paths, cellsOf);
}

export function reconcileView(answer, work) {
  const { result, call } = answer;
  const view = result.get("clean")
    ? mergeView(answer, work)
    : { tone: "good", verdict: `${count(result.get("heads").children.length, "head")}.` };
  const clocks = element(
    "div.clocks",
    clockSnippet("clock", "all that the heads have seen", result.get("clock")),
    clockSnippet("next_clock", "for the actor's next version", result.get("next_clock")),
  );
  return { ...view, details: [view.details, call.hasClocks && [clocks, standings(result)]] };
}

export function clockSnippet(field, meaning, clock) {
  const label = [element("code", field), `: ${meaning}`];
  return clock && snippet(field, label, format(clock, 56), copyButton(field));
}

function standings(result) {
  const needed = new Set(result.get("needed")?.value);
  const row = (id, standing) => [name(id), [standing, needed.has(id) ? ", needed to merge" : ""]];
  return table(["Version", "Standing"], [
    ...result.get("heads").value.map((id) => row(id, element("mark", "head"))),
    ...result.get("superseded").value.map(({ id, by }) => row(id, ["superseded by ", name(by)])),
  ]);
}
