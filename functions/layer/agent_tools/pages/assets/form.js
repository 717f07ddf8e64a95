// The upper half of a tool's page: the editors, options and buttons, and the work set aside.

import { argumentFor, contentOf } from "./contents.js";
import { listenToEditors, showIn, textIn } from "./editor.js";
import { MAX_SHOWN, all, button, byId, clip, count, drawList, element } from "./elements.js";
import { PAGE } from "./page.js";
import { versionPanel } from "./versions.js";
import { ruleMeaning } from "./words.js";

const options = all("#options select, #options input");

export function drawForm({ work, aside, unread }, actions) {
  const { call } = work;
  if (PAGE.hasVersions && call.arguments) {
    drawList(byId("versions"), [...call.versions.keys()].slice(0, MAX_SHOWN), versionPanel);
    byId("has-clocks").checked = byId("base-panel").hidden = call.hasClocks;
  }
  for (const part of all("[data-needs-arguments]")) part.disabled = !call.arguments;
  byId("locked").hidden = Boolean(call.arguments) || !PAGE.documents.length;
  byId("run").disabled = !PAGE.canRun;
  drawList(byId("aside"), aside, (entry) => asideItem(entry, actions));
  // Broken raw arguments are all that there is of the work, so they must be in sight.
  if (!call.arguments) return byId("raw-arguments")?.setAttribute("open", "");

  for (const editor of all(".editor:not(#arguments)")) {
    const [content, typed] = [contentOf(call, editor.id), textIn(editor)];
    // What is being typed stays as it is if it means the same, as pointers with a blank line do.
    const meansTheSame = () => argumentFor(editor.id, typed) === call.get(editor.id)?.text;
    if (content !== typed && !meansTheSame()) showIn(editor, content);
  }
  for (const { id } of all(".document textarea")) drawFileName(id, work, unread);
  for (const option of options) {
    if (option.type === "checkbox") option.checked = call.isOn(option.id);
    else option.value = call.string(option.id) ?? option.options[0].value;
  }
  byId("preset-meaning")?.replaceChildren(byId("preset").selectedOptions[0]?.dataset.meaning ?? "");
  const isShown = (name) =>
    name === "versions" ? call.versions.length <= MAX_SHOWN : byId(name)?.closest("fieldset");
  const others = [...call.arguments.members.keys()].filter((name) => !isShown(name));
  byId("other-arguments")?.replaceChildren(others.length ? `with ${others.join(", ")}` : "");
}

function drawFileName(editor, work, unread) {
  const file = work.files[editor];
  const label = byId(`${editor}-name`);
  const edited = file && work.holdsTyping(editor) ? " (edited)" : "";
  label.textContent = label.title = file ? file.name + edited : label.dataset.meaning;
  label.classList.toggle("file", Boolean(file));
  byId(`${editor}-problem`).textContent = unread?.editor === editor ? unread.problem : "";
}

function asideItem(entry, actions) {
  const { work, time } = entry;
  const decisions = work.rules.length + work.choices.length;
  const own = work.call.documents.find((editor) => work.holdsTyping(editor));
  const start = (own ? contentOf(work.call, own) : work.text).slice(0, 200).replace(/\s+/g, " ");
  const words = element(
    "span",
    `Set aside at ${new Date(time).toLocaleTimeString()}: `,
    element("code", work.fileName(...work.call.documents) ?? clip(start, 40)),
    decisions ? `, with ${count(decisions, "decision")}` : "",
  );
  const restore = button("Restore my work", () => actions.restore(entry));
  return element("li", words, restore, button("Discard", () => actions.discard(entry)));
}

/** Listens on all that matches the selector, now or later. The listener also gets the match. */
function on(type, selector, listener) {
  byId("example").addEventListener(type, (event) => {
    const match = event.target.closest(selector);
    if (match) listener(match, event);
  });
}

export function listenToForm(actions) {
  const editorAt = (part) => part.closest(".document").querySelector("textarea").id;
  listenToEditors(actions.type);
  on("change", "#options select", ({ id, value }) => actions.setOption(id, value));
  on("change", "#options input", ({ id, checked }) => actions.setOption(id, checked));
  on("change", "#has-clocks", ({ checked }) => actions.setClocks(checked));
  on("click", "#add-version", actions.addVersion);
  on("click", ".remove", ({ value }) => actions.removeVersion(Number(value)));
  on("click", "#run", actions.run);
  on("click", "#reset", actions.reset);
  on("click", ".open", (opener) => byId(`${editorAt(opener)}-file`).click());
  on("change", "[type=file]", async (chooser) => {
    if (chooser.files.length) await actions.openFile(editorAt(chooser), [...chooser.files]);
    chooser.value = ""; // Otherwise, choosing the same file again would be no change.
  });
  on("dragover", ".document", (_, event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  on("drop", ".document", (panel, event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    actions.openFile(editorAt(panel), [...event.dataTransfer.files]);
  });
  on("submit", "#add-rule", (form, event) => {
    event.preventDefault();
    const { path, kind, key, unordered } = Object.fromEntries(new FormData(form));
    actions.addRule({ path, merge: kind, key, unordered: unordered && true });
  });
  on("change", "[name=kind]", ({ value }) => showRuleKind(value));
  on("click", "#count-both", () => {
    showRuleKind("counter");
    byId("new-rule").open = true;
    byId("add-rule").elements.path.focus();
  });
  if (byId("add-rule")) showRuleKind("counter");
}

/** Sets "Add a rule" to a kind of rule. The fields that the kind lacks are disabled and hidden. */
function showRuleKind(merge) {
  const { kind, key, unordered } = byId("add-rule").elements;
  kind.value = merge;
  key.disabled = merge !== "keyed";
  unordered.disabled = merge !== "keyed" && merge !== "sequence";
  byId("rule-meaning").textContent = ruleMeaning({ merge });
}
