// A tool's page at work. There is one state; an action changes it; and the page is drawn from it.

import { ask } from "./answer.js";
import { contentOf } from "./contents.js";
import "./copy.js";
import { showCurl } from "./curl.js";
import { showIn } from "./editor.js";
import { all, byId } from "./elements.js";
import { drawForm, listenToForm } from "./form.js";
import { drawOutcome, goToCard } from "./outcome.js";
import { PAGE } from "./page.js";
import { handOver, load, save, takeHandedOver } from "./saved.js";
import { asEditsOfBase, asHistory, withNewVersion, withoutVersion } from "./versions.js";
import { Work } from "./work.js";

const TYPING_PAUSE_MS = 400;
// Keeps a byte order mark, and refuses other encodings instead of garbling them.
const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const NOT_UTF8 = "It is not UTF-8: save it as that.";

const state = {
  work: new Work(),
  /** Earlier work, the latest first, each with the time when it was set aside. */
  aside: [],
  /** The tool's latest result. */
  answer: undefined,
  /** Why the latest call gave none: the tool's error, or a failure on the way. */
  trouble: undefined,
  isBusy: false,
  /** A file that could not be opened: its editor, and the problem. */
  unread: undefined,
  /** Whether the last thing done was Reset, which Ctrl+Z then takes back. */
  isJustReset: false,
};
let pending; // This is the AbortController of the call under way.
let pause; // This is the timer of what typing has put off.

function update(changes) {
  updateWhileTyping(changes);
  catchUp();
}

function updateWhileTyping(changes) {
  Object.assign(state, changes.work && { unread: undefined, isJustReset: false }, changes);
  drawForm(state, actions);
  drawOutcome(state, actions);
  clearTimeout(pause);
  pause = setTimeout(catchUp, TYPING_PAUSE_MS);
}

/** What takes long for a large document, and can wait for a pause in the typing. */
function catchUp() {
  if (!pause) return;
  pause = clearTimeout(pause);
  const { work, answer } = state;
  showIn(byId("arguments"), work.text);
  showCurl(work.request(answer?.choicesFor(work) ?? []));
  byId("unsaved").hidden = save(state);
}

/** Takes on this work at once, and then asks the tool. A later call replaces this one. */
async function call(work) {
  if (!PAGE.canRun) return update({ work });
  pending?.abort();
  const { signal } = (pending = new AbortController());
  update({ work, isBusy: true, trouble: undefined });
  const { answer, refusals, trouble } = await ask(work, state.answer, signal);
  if (signal.aborted) return;
  if (refusals) return call(state.work.withRefusals(refusals));
  // Through trouble, the conflicts of the same documents can still be settled.
  const hasCards = state.answer?.text === work.text && state.answer.conflicts.length;
  update({ answer: answer ?? (hasCards ? state.answer : undefined), trouble, isBusy: false });
}

/** The list of work set aside, with the present work in it. */
function asideWithWork(aside = state.aside) {
  const { work } = state;
  const others = aside.filter((entry) => JSON.stringify(entry.work) !== JSON.stringify(work));
  return work.isExample ? aside : [{ work, time: Date.now() }, ...others];
}

function open(work, aside) {
  pending?.abort();
  update({ work, aside, answer: undefined, trouble: undefined, isBusy: false });
}

function positionOfFocus() {
  return [...byId("cards").children].indexOf(document.activeElement.closest(".conflict"));
}

const actions = {
  type: (...typing) => updateWhileTyping({ work: state.work.withTyping(...typing) }),
  draft: (conflict, text) => updateWhileTyping({ work: state.work.withDraft(conflict, text) }),
  forget(decisions) {
    update({ work: state.work.without(decisions) });
    goToCard(0);
  },

  async openFile(editor, [file, ...more]) {
    try {
      if (more.length) throw new Error("Drop one file on each editor.");
      const content = UTF8.decode(await file.arrayBuffer());
      if (!state.work.call.arguments) throw new Error("First mend the raw arguments.");
      const aside = state.work.holdsTyping(editor) ? asideWithWork() : state.aside;
      update({ work: state.work.withFile(editor, file.name, content), aside });
    } catch (error) {
      const cause = error instanceof TypeError ? NOT_UTF8 : error.message;
      update({ unread: { editor, problem: `${file.name} was not loaded. ${cause}` } });
    }
  },

  addVersion() {
    update({ work: state.work.withVersions(withNewVersion(state.work.call)) });
    byId(state.work.call.documents.at(-1))?.focus();
  },

  removeVersion(index) {
    const { work } = state;
    const editor = `versions/${index}/document`;
    const aside = work.holdsTyping(editor) ? asideWithWork() : state.aside;
    update({ work: work.withVersions(withoutVersion(work.call, index), editor), aside });
    byId("add-version").focus();
  },

  setClocks(isOn) {
    const work = state.work.withVersions((isOn ? asHistory : asEditsOfBase)(state.work.call));
    update({ work, aside: isOn ? state.aside : asideWithWork() });
  },

  setOption(name, value) {
    const work = state.work.withOption(name, value);
    if (state.answer || state.trouble || state.isBusy) call(work);
    else update({ work });
  },

  async run() {
    await call(state.work);
    if (!state.isBusy) byId("outcome-start").scrollIntoView({ block: "nearest" });
  },

  choose(conflict, choice) {
    const unsettled = state.answer.unsettled(state.work);
    const position = unsettled.findIndex(({ path }) => path === conflict.path);
    call(state.work.withChoice([conflict], choice));
    goToCard(position);
  },

  takeForTheRest(label) {
    const sideOf = ({ sides }) => sides.find((side) => side.label === label);
    const conflicts = state.answer.unsettled(state.work).filter(sideOf);
    const choice = { label: `Take ${label}`, pick: sideOf(conflicts[0]).pick };
    call(state.work.withChoice(conflicts, choice));
    goToCard(0);
  },

  async addRule(rule) {
    const position = positionOfFocus();
    await call(state.work.withRule(rule));
    if (document.activeElement === document.body) goToCard(position);
  },

  undo(decisions) {
    call(state.work.without(decisions));
    byId("verdict").focus({ preventScroll: true });
  },

  reset() {
    const isJustReset = state.isJustReset || !state.work.isExample;
    open(new Work(), asideWithWork());
    update({ isJustReset });
  },

  restore(entry) {
    open(entry.work, asideWithWork(state.aside.filter((other) => other !== entry)));
    byId("reset").focus();
  },

  discard(entry) {
    update({ aside: state.aside.filter((other) => other !== entry), isJustReset: false });
    byId("reset").focus();
  },

  sendPatch(patch) {
    const { call, files, suggested } = state.work;
    const document = contentOf(call, "source");
    const text = JSON.stringify({ document, patch, syntax: call.syntax ?? "jsonc" }, null, 2);
    const work = { text, suggested, files: { document: files.source } };
    if (handOver("apply_json_patch", work)) return location.assign(PAGE.patchPage);
    const failure = "The browser has no room to carry the patch over. Run again, and download it.";
    update({ trouble: { text: call.text, failure } });
  },
};

function onKey(event) {
  const command = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && (command || event.target.id === "credential")) {
    event.preventDefault();
    byId("run").click();
  } else if (command && event.key === "z" && state.isJustReset) {
    event.preventDefault();
    actions.restore(state.aside[0]);
  }
}

/** A double click's first half changes the page, so its second would hit what slid under it. */
function ignoreSecondClick(event) {
  if (event.detail > 1 && event.target.closest("button")) event.stopPropagation();
}

function start() {
  const typedEarly = all(".editor").filter(({ value, defaultValue }) => value !== defaultValue);
  const handedOver = takeHandedOver();
  Object.assign(state, load());
  if (handedOver || typedEarly.length) {
    let work = handedOver ?? new Work();
    for (const { id, value } of typedEarly) {
      if (work.call.arguments) work = work.withTyping(id, value, true);
    }
    open(work, asideWithWork());
  } else {
    update({});
  }
  byId("not-started").remove();
}

listenToForm(actions);
addEventListener("keydown", onKey);
addEventListener("click", ignoreSecondClick, true);
// pagehide alone can come after the next page has loaded what was saved.
for (const type of ["focusin", "click", "beforeunload", "pagehide"]) {
  addEventListener(type, catchUp, true);
}
// A page that Back revives may be older than what a later visit to it has saved.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && byId("unsaved").hidden) update(load());
});
start();
