// One conflict, with every way to settle it. The rules that the tool offers come first, and only
// they are accented: the tool has tried them, and they keep every side's edits.

import { markedText } from "./differences.js";
import { button, element, place, some, valueBox } from "./elements.js";
import { format, parentOf, parse } from "./exact-json.js";
import { PAGE } from "./page.js";
import { commentsAt, namedPlace } from "./surroundings.js";
import { ruleLabel, ruleMeaning } from "./words.js";

const SIDE_WIDTH = 32;

/** refusal is why the tool refused the last choice here, if it did. */
export function conflictCard(conflict, refusal, { work, answer }, actions) {
  const { path, check, hint, base, sides, isStretch } = conflict;
  const present = sides.find(({ value }) => value) ?? base;
  const inForce = answer.rules.map(({ rule }) => JSON.stringify(rule));
  const isNew = ({ rule }) => !inForce.includes(JSON.stringify(rule));
  const choose = (choice) => actions.choose(conflict, choice);
  const texts = [base, ...sides].map(({ value }) => value && format(value, SIDE_WIDTH));
  // The edits that fail a check are in different places, so their texts are not compared.
  const columns = some([base, ...sides], (side, index) =>
    column(side, conflict, work, texts[index], check ? [] : rivals(texts, index), choose),
  );
  const card = element(
    "article.conflict",
    element("h3", check ? `${PAGE.words.checks[check]}, at ` : "At ", place(path)),
    !check && namedPlace(present.document, isStretch ? parentOf(present.at) : present.at),
    hint && element("p.hint", hint),
    conflict.offers.filter(isNew).map((offer) => ruleOffer(offer, path, actions)),
    element("div.sides", columns.shown),
    columns.note,
    bothOffer(conflict, choose),
    check !== "once" && valueForm(conflict, texts.slice(1).find(Boolean), work, actions),
    refusal && Object.assign(element("p.problem", `Refused: ${refusal}`), { role: "alert" }),
  );
  return Object.assign(card, { tabIndex: -1 });
}

function ruleOffer({ rule, assumes }, path, actions) {
  const accept = button(ruleLabel(rule), () => actions.addRule(rule), "button.accented");
  const meaning = assumes ? `Assumes: ${assumes}` : ruleMeaning(rule);
  const reach = rule.path !== path && [" It applies to ", place(rule.path), "."];
  return element("p.offer", accept, element("span", meaning, reach));
}

function bothOffer({ check, isStretch }, choose) {
  if (!check && !isStretch) return undefined;
  const [label, meaning] = check
    ? ["Keep everything", "Choose this only if the edits do fit together, and the check is wrong."]
    : ["Take both", "Keeps the first side's elements, and then the second's."];
  const take = button(label, () => choose({ label, pick: { take: "both" } }));
  return element("p.offer", take, element("span", meaning));
}

function column(side, { check, isStretch, base }, work, text, others, choose) {
  const { label, editor, pick, isUnknown, value, pointer } = side;
  const heading = element("h4", label, work.files[editor] && ` (${work.files[editor].name})`);
  if (isUnknown) {
    const reason = "unknown: the earlier versions disagree here";
    return element("div.side", heading, element("p.absent", reason));
  }
  const action = `Take ${label}${text || check ? "" : " (delete)"}`;
  const comments = value ? commentsAt(side, isStretch ? value.children.length : 1) : [];
  // Where a side deleted a value, its pointer is the one that the value had in base.
  const { document } = value ? side : base;
  return element(
    "div.side",
    heading,
    check && pointer && (namedPlace(document, pointer) || element("p.place", place(pointer))),
    text ? markedText(text, others) : element("p.absent", check && pointer ? "deleted" : "absent"),
    comments.length > 0 && valueBox(element("span.comments", comments.join("\n"))),
    button(action, () => choose({ label: action, pick })),
  );
}

/** What a side is compared with: two of the other sides at most, or else base. */
function rivals([base, ...sides], index) {
  const own = index === 0 ? base : sides[index - 1];
  const differs = (text) => text !== undefined && text !== own;
  const others = sides.filter(differs).slice(0, 2);
  return others.length ? others : [base].filter(differs);
}

function valueForm(conflict, suggestion, work, actions) {
  const draft = work.drafts[conflict.fingerprint];
  const area = Object.assign(element("textarea"), { ariaLabel: "Your value", spellcheck: false });
  const problem = Object.assign(element("p.problem"), { role: "alert" });
  const use = button("Use this value", () => {
    try {
      actions.choose(conflict, { value: parse(area.value).compact });
    } catch (error) {
      problem.textContent = `Type JSON, with any string in double quotes. ${error.message}`;
    }
  });
  if (conflict.check) area.placeholder = `Every edit stays, and this goes to ${conflict.path}`;
  area.value = draft ?? (conflict.check ? "" : (suggestion ?? ""));
  area.addEventListener("input", () => actions.draft(conflict, area.value));
  area.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.stopPropagation(); // Elsewhere, these keys run the call as it stands.
    use.click();
  });
  const form = element("details.own-value", element("summary", "Type a value"), area, problem, use);
  form.open = draft !== undefined;
  return form;
}
