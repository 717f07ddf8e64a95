// The lower half of a tool's page: the verdict, the conflicts' cards and the result.

import { conflictCard } from "./conflict-card.js";
import { drawDecisions } from "./decision-views.js";
import {
  MAX_SHOWN, all, button, byId, copyButton, count, download, drawList, element, snippet,
} from "./elements.js";
import { errorView } from "./error-view.js";
import { format, parseObject } from "./exact-json.js";
import { PAGE } from "./page.js";
import { NOT_A_TOOLS } from "./server.js";
import { resultView, warningView } from "./views.js";

const RAW_WIDTH = 88;
const MAX_SIDES_FOR_THE_REST = 4;

let latest = { view: {} }; // A large result is not worked through again for each key.

export function drawOutcome(state, actions) {
  const { work, answer, trouble, isBusy } = state;
  const reply = trouble ?? answer;
  const files = JSON.stringify(work.files); // The files name the download.
  if (latest.reply !== reply || latest.files !== files) {
    latest = { reply, files, view: reply ? viewOf(state, actions) : {} };
  }
  const { view } = latest;
  const isEdited = Boolean(reply) && reply.text !== work.text;
  const isOutdated = isEdited || Boolean(answer && !trouble && !answer.isCurrent(work));
  const conflicts = answer?.unsettled(work) ?? [];

  byId("outcome").ariaBusy = isBusy;
  byId("outcome").classList.toggle("outdated", isOutdated && !isBusy);
  byId("outdated").hidden = !isOutdated || isBusy;
  byId("curl-note").hidden = !work.choices.length || Boolean(answer?.choicesFor(work));

  drawVerdict(view, conflicts, state);
  drawList(byId("take-away"), view.product ? [view.product] : [], (product) =>
    element("div.buttons", takeAway(product, actions)),
  );
  drawList(byId("warnings"), view.warnings ?? [], warningView);
  drawCards(conflicts, state, actions);
  byId("alike").hidden = view.product?.id !== "merged";
  drawList(byId("view"), reply ? [view] : [], details);
  drawDecisions(state, actions);
  byId("reply").hidden = reply?.body === undefined;
  drawList(byId("raw"), reply?.body === undefined ? [] : [reply.body], rawText);

  enableButtons("#take-away, #view", !isOutdated);
  enableButtons("#for-the-rest, #cards", answer?.text === work.text);
}

function enableButtons(parts, isOn) {
  for (const one of all(`:is(${parts}) button`)) one.disabled = !isOn;
}

function viewOf({ work, answer, trouble }, actions) {
  if (trouble?.failure) return { tone: "bad", verdict: trouble.failure };
  if (trouble) return errorView(trouble.error, actions);
  try {
    return resultView(answer, work);
  } catch (error) {
    console.error(error);
    return { tone: "bad", verdict: NOT_A_TOOLS };
  }
}

function drawVerdict(view, conflicts, { trouble, isBusy }) {
  let { tone = "", verdict = "" } = view;
  if (conflicts.length && !trouble) verdict = `${count(conflicts.length, "conflict")} to settle.`;
  else if (isBusy) [tone, verdict] = ["", "Running…"];
  byId("verdict-bar").className = tone;
  // A screen reader would say it again, even unchanged.
  if (byId("verdict").textContent !== verdict) byId("verdict").textContent = verdict;
}

function takeAway({ id, text, fileName }, actions) {
  const canSend = PAGE.tool === "diff_json" && PAGE.patchPage;
  return [
    copyButton(id),
    button("Download", () => download(text, fileName)),
    canSend && button("Send to the patch page", () => actions.sendPatch(text)),
  ];
}

function details({ product, details }) {
  const label = product && [product.label, " ", element("code", product.fileName)];
  const shown = product && snippet(product.id, label, product.text);
  // A diff is read in its table. Any other product is the result itself.
  return element("div", PAGE.tool === "diff_json" ? [details, shown] : [shown, details]);
}

function rawText(body) {
  const reply = parseObject(body);
  return element("span", reply ? format(reply, RAW_WIDTH) : body);
}

function drawCards(conflicts, state, actions) {
  const { work, answer } = state;
  const refusals = new Map(work.choices.map(({ fingerprint, refusal }) => [fingerprint, refusal]));
  const refusalOf = ({ fingerprint }) => refusals.get(fingerprint);
  const keyOf = (conflict) =>
    [answer.call.digest, answer.rules.length, conflict.node.text, refusalOf(conflict)].join();
  const cardOf = (conflict) => conflictCard(conflict, refusalOf(conflict), state, actions);
  drawList(byId("cards"), conflicts.slice(0, MAX_SHOWN), cardOf, keyOf);
  const more = conflicts.length - MAX_SHOWN;
  byId("more-cards").textContent = more > 0 ? `And ${more} more, once these are settled.` : "";

  // With one conflict left the buttons stay, or the card would move under the pointer.
  const isOneOfSeveral = answer && answer.conflicts.length + answer.choices.length > 1;
  const labels = new Set(conflicts.flatMap(({ sides }) => sides.map(({ label }) => label)));
  const offered = isOneOfSeveral && labels.size <= MAX_SIDES_FOR_THE_REST ? [...labels] : [];
  drawList(byId("for-the-rest"), offered, (side) =>
    button(`Take ${side} for the rest`, () => actions.takeForTheRest(side)),
  );
}

/** After a click whose button is gone: to the card now at this position, or else to the top. */
export function goToCard(position) {
  const card = byId("cards").children[position] ?? byId("cards").children[0];
  (card ?? byId("verdict")).focus({ preventScroll: true });
  (card?.firstElementChild ?? byId("outcome-start")).scrollIntoView({ block: "nearest" });
}
