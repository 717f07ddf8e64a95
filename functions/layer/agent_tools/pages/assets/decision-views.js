// A person's rules and choices in words: those in force, and those that wait for other documents.

import { MAX_SHOWN, button, byId, clip, count, drawList, element, places } from "./elements.js";
import { ruleLabel } from "./words.js";

const LONGEST_VALUE = 80;

export function drawDecisions({ work, answer }, actions) {
  const { rulesInForce } = work;
  const standing = [...work.standingChoices.values()];
  // Until the tool has answered for these documents, every choice may still hold.
  const held = answer?.text === work.text ? heldChoices(work, answer) : standing;
  const holds = new Set(held.map(({ fingerprint }) => fingerprint));
  const unheld = standing.filter(({ fingerprint }) => !holds.has(fingerprint));

  const clicks = [...Map.groupBy(held, ({ click }) => click).values()];
  const listed = [...rulesInForce.map((rule) => [rule]), ...clicks.slice(-MAX_SHOWN)];
  drawList(byId("decision-list"), listed, (one) => listItem(one, actions), JSON.stringify);
  byId("decisions").hidden = !listed.length;

  const waiting = work.rules.filter((rule) => !rulesInForce.includes(rule)).map((rule) => [rule]);
  const notice = (one) => (one[0].rule ? waitingRule : waitingChoices)(one, actions);
  drawList(byId("waiting"), unheld.length ? [...waiting, unheld] : waiting, notice, JSON.stringify);
}

/** The choices whose conflicts the answer has met, with the paths that those have now. */
function heldChoices(work, answer) {
  const standing = work.standingChoices;
  const met = [...answer.choices, ...answer.conflicts].filter((c) => standing.has(c.fingerprint));
  const held = met.map(({ fingerprint, path }) => ({ ...standing.get(fingerprint), path }));
  return held.sort((a, b) => a.click - b.click);
}

/** decisions is one rule, or the choices of one click. */
function listItem(decisions, actions) {
  const [{ rule, label, value }] = decisions;
  const paths = rule ? [rule.path] : decisions.map(({ path }) => path);
  const typed = value && ["Use ", element("code", clip(value, LONGEST_VALUE))];
  const words = element("span", rule ? ruleLabel(rule) : (typed ?? label), " at ", places(paths));
  const undo = button("Undo", () => actions.undo(decisions));
  undo.ariaLabel = `Undo: ${words.textContent}`;
  return element("li", element("mark", rule ? "rule" : "choice"), words, undo);
}

function waitingRule([waiting], actions) {
  const { rule } = waiting;
  const words = [ruleLabel(rule), " at ", places([rule.path])];
  return element(
    "p.warning",
    element("span", "Not used, since it was added for other documents: ", words, "."),
    button("Use it here", () => actions.addRule(rule)),
    button("Forget it", () => actions.forget([waiting])),
  );
}

function waitingChoices(choices, actions) {
  const cause = "made on a conflict that has since changed or gone";
  const where = places(choices.map(({ path }) => path));
  const words = [`Dropped ${count(choices.length, "choice")} ${cause}: `, where];
  return element(
    "p.warning",
    element("span", words, ". A choice comes back if its conflict does."),
    button("Forget", () => actions.forget(choices)),
  );
}
