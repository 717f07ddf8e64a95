// A tool's page at work: the arguments and decisions go out, and the reply is shown.

import { Call } from "./call.js";
import { showCurl } from "./curl.js";
import { decisionItems, droppedNotice } from "./decision-views.js";
import { Decisions } from "./decisions.js";
import { Documents } from "./documents.js";
import { Editor } from "./editor.js";
import { byId, element } from "./elements.js";
import { errorView } from "./error-view.js";
import { format, parseObject } from "./exact-json.js";
import { load, save } from "./saved.js";
import { post } from "./server.js";
import { resultView } from "./views.js";

const RAW_WIDTH = 88;

const { tool, path } = byId("example").dataset;
const source = new Editor("arguments", () => {
  documents?.read();
  edited();
});
const documents = byId("documents") && new Documents(source, edited);
const example = { text: source.area.defaultValue, decisions: {} };

let decisions;
let setAside; // the work that Reset replaced
let justReset = false;
let shownFor; // the arguments of the reply on show
let pending; // the AbortController of a call under way

/** Calls the tool. The choices that no longer hold are left out of the answer's decisions. */
async function ask(wanted) {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  const { text } = source;
  byId("outcome").ariaBusy = true;

  let held = wanted;
  let reply = await post(path, wanted.request(text), signal);
  if (reply.result && wanted.needCheck(text)) {
    held = wanted.checked(text, reply.result.get("conflicts")?.children ?? []);
    if (held.choices.length) reply = await post(path, held.request(text), signal);
  }
  if (signal.aborted) return undefined;
  stopWaiting();
  const dropped = wanted.choices.filter((choice) => !held.choices.includes(choice));
  return { ...reply, text, decisions: held, dropped };
}

function stopWaiting() {
  pending?.abort();
  pending = undefined;
  byId("outcome").ariaBusy = false;
}

async function run() {
  showVerdict({ verdict: "Running…" });
  const answer = await ask(decisions);
  if (!answer) return;
  showAnswer(answer);
  byId("verdict").scrollIntoView({ block: "nearest" });
}

/** If the tool refuses a decision, it is not made, and the conflicts stay on show. */
async function decide(wanted) {
  if (pending) return;
  const position = cards().indexOf(document.activeElement.closest(".conflict"));
  const answer = await ask(wanted);
  if (!answer) return;
  if (!answer.result) return showVerdict(viewOf(answer));
  showAnswer(answer);
  // The button that had the focus is gone.
  (cards()[position] ?? byId("verdict")).focus({ preventScroll: true });
}

async function undo(decision) {
  decisions = decisions.without(decision);
  const answer = await ask(decisions);
  if (!answer) return;
  showAnswer(answer);
  byId("verdict").focus({ preventScroll: true });
}

function cards() {
  return [...byId("view").querySelectorAll(".conflict")];
}

function viewOf({ text, result, error, failure }) {
  if (failure) return { tone: "bad", verdict: failure };
  const call = new Call(text);
  if (error) return errorView(error, call, { source, editorAt: (at) => documents?.editorAt(at) });
  try {
    return resultView(tool, result, call, {
      choose: (conflict, choice) => decide(decisions.withChoice(text, conflict, choice)),
      addRule: (rule) => decide(decisions.withRule(rule)),
    });
  } catch {
    // A proxy on the way can answer with anything.
    return { tone: "bad", verdict: "The reply was not one that a tool gives. See the raw JSON." };
  }
}

function showAnswer(answer) {
  decisions = answer.decisions;
  shownFor = answer.text;
  const view = viewOf(answer);
  show({ ...view, details: [droppedNotice(answer.dropped), view.details] }, answer.body);
}

function show(view, body) {
  const reply = parseObject(body);
  showVerdict(view);
  byId("view").replaceChildren(element("div", view.details));
  byId("raw").textContent = reply ? format(reply, RAW_WIDTH) : body;
  byId("reply").hidden = body === undefined;
  byId("decision-list").replaceChildren(...decisionItems(decisions, undo));
  byId("decisions").hidden = !byId("decision-list").hasChildNodes();
  followWork();
}

function showVerdict({ tone = "", verdict = "" }) {
  byId("verdict").className = tone;
  byId("verdict").textContent = verdict;
}

function edited() {
  justReset = false;
  followWork();
}

/** Brings all that depends on the arguments and the decisions up to date. */
function followWork() {
  const { text } = source;
  const outdated = shownFor !== undefined && text !== shownFor;
  byId("view").disabled = outdated;
  byId("outdated").hidden = !outdated;
  byId("outcome").classList.toggle("outdated", outdated);
  byId("restore").hidden = !setAside;
  byId("curl-note").hidden = !decisions.needCheck(text);
  showCurl(decisions.request(text));
  byId("unsaved").hidden = save({ work: currentWork(), setAside });
}

/** Undefined if there is nothing of the person's own. */
function currentWork() {
  const { rules, choices } = decisions;
  const untouched = source.text === example.text && !rules.length && !choices.length;
  return untouched ? undefined : { text: source.text, decisions };
}

function open(work) {
  stopWaiting();
  source.text = work.text;
  documents?.read();
  decisions = new Decisions(work.decisions);
  shownFor = undefined;
  show({});
}

function reset() {
  setAside = currentWork() ?? setAside;
  justReset = Boolean(setAside);
  open(example);
}

/** Any newer work is set aside in turn, so this too loses nothing. */
function restore() {
  const work = setAside;
  setAside = currentWork();
  justReset = false;
  open(work);
  byId("reset").focus();
}

function onKey(event) {
  const command = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && (command || event.target.id === "credential")) {
    event.preventDefault();
    byId("run").click();
  } else if (command && event.key === "z" && justReset) {
    event.preventDefault();
    restore();
  }
}

/** The second half of a double click could land on a button that has just moved there. */
function ignoreSecondClick(event) {
  if (event.detail > 1 && event.target.closest("button")) event.stopPropagation();
}

byId("run").addEventListener("click", run);
byId("reset").addEventListener("click", reset);
byId("restore").addEventListener("click", restore);
byId("example").addEventListener("keydown", onKey);
byId("example").addEventListener("click", ignoreSecondClick, { capture: true });

const saved = load();
setAside = saved.setAside;
open(saved.work ?? example);
