// All that a person has typed, opened and clicked. It never changes: each step gives a new Work.
//
// Rules and choices join the arguments only as a call is made, and only where they belong: a rule
// with the base that it was added for, and a choice with its conflict. Elsewhere they wait.

import { Call } from "./call.js";
import { argumentFor, contentOf, withSyntax } from "./contents.js";
import { digest } from "./digest.js";
import { append, setMember, withoutComments } from "./exact-json.js";
import { PAGE } from "./page.js";

const EXAMPLE = new Call(PAGE.example);
const LINES_FILE = /\.(jsonl|ndjson)$/i;
const NOTEBOOK = /\.ipynb$/i;
const NPM_FILE = /^package([._ ].*)?\.json$/i;

/** For each option, the values that suit a file's name, the best first. The last suits any. */
const SUITS = {
  syntax: { jsonl: LINES_FILE, jsonc: /^/ },
  preset: { notebook: NOTEBOOK, npm: NPM_FILE, package: NPM_FILE, log: LINES_FILE, generic: /^/ },
};

export class Work {
  /** The arguments, as JSON text. Editors and options show their part of it. */
  text = PAGE.example;
  /** By editor, the name of the file that was opened there, and the digest of what it held. */
  files = {};
  /** By option, what the files' names last suggested. A value set by hand lasts as long as that. */
  suggested = {};
  /** Each has the rule, and the digest of the base that it was added for. */
  rules = [];
  /**
   * Each has its conflict's fingerprint and path, a label, the number of the click that made it,
   * and either pick, like {take: "left"}, or value, as JSON text. refusal is the tool's, if any.
   */
  choices = [];
  /** Values that are being typed, by their conflict's fingerprint. */
  drafts = {};

  constructor(fields) {
    Object.assign(this, fields);
  }

  get call() {
    return Call.of(this.text);
  }

  get isExample() {
    return JSON.stringify(this) === JSON.stringify(new Work());
  }

  /** The name that most of these editors' files have. The first wins a tie. */
  fileName(...editors) {
    const names = editors.flatMap((editor) => this.files[editor]?.name ?? []);
    return names.find((name, index) => names.includes(name, index + 1)) ?? names[0];
  }

  /** Whether an editor holds text that is neither the example's nor an unedited file's. */
  holdsTyping(editor) {
    const content = contentOf(this.call, editor);
    const isExample = content === contentOf(EXAMPLE, editor);
    return Boolean(content) && !isExample && digest(content) !== this.files[editor]?.digest;
  }

  #withArguments(text) {
    const [before, after] = [this.call, Call.of(text)];
    const isSet = (name) => after.string(name) && before.string(name) !== after.string(name);
    const stillThere = ([editor]) =>
      !before.arguments || !after.arguments || before.get(editor)?.text === after.get(editor)?.text;
    const files = Object.fromEntries(Object.entries(this.files).filter(stillThere));
    return this.#with({ text, files }).#overruling(Object.keys(SUITS).filter(isSet));
  }

  /** isNew says that all of the editor's text was replaced, so that it is no longer its file's. */
  withTyping(editor, content, isNew) {
    if (editor === "arguments") return this.#withArguments(content);
    if (!this.call.documents.includes(editor)) {
      return this.#with({ text: setMember(this.text, editor, argumentFor(editor, content)) });
    }
    const { [editor]: file, ...others } = this.files;
    const leavesExample = contentOf(this.call, editor) === contentOf(EXAMPLE, editor);
    const typed = this.#withContent(editor, content, isNew ? others : this.files);
    return leavesExample || (isNew && file) ? typed.#withSuggestions() : typed;
  }

  withFile(editor, name, content) {
    const opened = this.#withContent(editor, content, this.files);
    const file = { name, digest: digest(contentOf(opened.call, editor)) };
    return opened.#with({ files: { ...this.files, [editor]: file } }).#withSuggestions();
  }

  /** A value that is false or empty takes the option out. */
  withOption(name, value) {
    const start = name === "syntax" ? withSyntax(this.text) : this.text;
    const text = setMember(start, name, value ? JSON.stringify(value) : undefined);
    return this.#with({ text }).#overruling(name in SUITS ? [name] : []);
  }

  /** Each file's name stays with its document. removed is the editor of a version that went. */
  withVersions(text, removed) {
    const before = this.call.documents.filter((editor) => editor !== removed);
    const moved = Call.of(text).documents.map((editor, i) => [editor, this.files[before[i]]]);
    return this.#with({ text, files: Object.fromEntries(moved.filter(([, file]) => file)) });
  }

  /** It goes first, since the first rule that fits is the one that acts. */
  withRule(rule) {
    const others = this.rules.filter((old) => JSON.stringify(old.rule) !== JSON.stringify(rule));
    return this.#with({ rules: [{ rule, base: this.call.baseDigest }, ...others] });
  }

  /** One click can settle many conflicts. */
  withChoice(conflicts, choice) {
    const click = (this.choices.at(-1)?.click ?? 0) + 1;
    const clicked = { ...choice, click };
    const made = conflicts.map(({ fingerprint, path }) => ({ ...clicked, fingerprint, path }));
    const settled = new Set(made.map(({ fingerprint }) => fingerprint));
    const others = this.choices.filter(({ fingerprint }) => !settled.has(fingerprint));
    return this.#with({ choices: [...others, ...made] });
  }

  /** refusals has the tool's message for each fingerprint. */
  withRefusals(refusals) {
    const marked = (old) => ({ ...old, refusal: refusals.get(old.fingerprint) ?? old.refusal });
    return this.#with({ choices: this.choices.map(marked) });
  }

  withDraft({ fingerprint }, draft) {
    return this.#with({ drafts: { ...this.drafts, [fingerprint]: draft } });
  }

  /** Without these rules and choices. */
  without(decisions) {
    const keyOf = ({ rule, fingerprint }) => fingerprint ?? JSON.stringify(rule);
    const gone = new Set(decisions.map(keyOf));
    const others = (list) => list.filter((decision) => !gone.has(keyOf(decision)));
    return this.#with({ rules: others(this.rules), choices: others(this.choices) });
  }

  get rulesInForce() {
    return this.rules.filter(({ base }) => base === this.call.baseDigest);
  }

  /** The choices that the tool has not refused, by fingerprint. */
  get standingChoices() {
    const standing = this.choices.filter(({ refusal }) => !refusal);
    return new Map(standing.map((choice) => [choice.fingerprint, choice]));
  }

  /** The body to send, with these choices. */
  request(choices) {
    const { call } = this;
    // A typed value is JSON text. It travels as a string only if the documents do.
    const resolution = ({ path, pick, value }) =>
      pick || call.jsonText
        ? JSON.stringify({ path, value, ...pick })
        : `{"path":${JSON.stringify(path)},"value":${value}}`;
    const rules = this.rulesInForce.map(({ rule }) => JSON.stringify(rule));
    let body = append(append(this.text, "rules", rules), "resolutions", choices.map(resolution));
    // The tool reads a patch as strict JSON, whatever the syntax of the document.
    const patch = call.syntax && call.string("patch");
    if (patch) body = setMember(body, "patch", JSON.stringify(withoutComments(patch)));
    const needsOld = PAGE.tool === "diff_json" && call.arguments && !call.get("include_old");
    return needsOld ? setMember(body, "include_old", "true") : body;
  }

  #withContent(editor, content, files) {
    const text = setMember(withSyntax(this.text), editor, argumentFor(editor, content));
    return this.#with({ text, files });
  }

  /** The value of an option that best suits the names of the files. */
  #suggestion(option) {
    const names = [...Object.values(this.files).map(({ name }) => name), ""];
    const suits = ([, pattern]) => names.some((name) => pattern.test(name));
    return Object.entries(SUITS[option]).find(suits)[0];
  }

  /** Notes that these options are as they should be, for files of the present kind. */
  #overruling(options) {
    const latest = options.map((option) => [option, this.#suggestion(option)]);
    return this.#with({ suggested: { ...this.suggested, ...Object.fromEntries(latest) } });
  }

  #withSuggestions() {
    let { text } = this;
    for (const option of PAGE.hasPresets ? ["syntax", "preset"] : ["syntax"]) {
      const best = this.#suggestion(option);
      const suitsAsWell = SUITS[option][this.call.string(option)] === SUITS[option][best];
      if (suitsAsWell || best === this.suggested[option]) continue;
      text = setMember(text, option, JSON.stringify(best));
    }
    return this.#with({ text }).#overruling(Object.keys(SUITS));
  }

  #with(changes) {
    return new Work({ ...this, ...changes });
  }
}
