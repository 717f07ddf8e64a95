// The arguments of a call, and how documents travel in it: as values, or as strings of JSON text.

import { bare, format, parse, parseDocument, parseObject } from "./exact-json.js";
import { digest } from "./digest.js";
import { PAGE } from "./page.js";

export class Call {
  static #latest;
  #values = new Map();
  #digest;
  #baseDigest;

  /** The same text is not parsed twice in a row. */
  static of(text) {
    if (Call.#latest?.text !== text) Call.#latest = new Call(text);
    return Call.#latest;
  }

  constructor(text) {
    this.text = text;
    /** Undefined unless the text is a JSON object. */
    this.arguments = parseObject(text);
    this.syntax = this.string("syntax");
    this.jsonText = Boolean(this.syntax) || this.isOn("json_text");
    const versions = (PAGE.hasVersions && this.get("versions")?.children) || [];
    /** A reconcile's versions. If one is no object, only the raw arguments can show them. */
    this.versions = versions.every((version) => version.isObject) ? versions : [];
    this.hasClocks = PAGE.hasVersions && (this.get("base")?.text ?? "null") === "null";
    /** The editors of the documents, each named by the path of its argument. */
    this.documents = [
      ...(this.hasClocks ? [] : PAGE.documents),
      ...this.versions.map((_, index) => `versions/${index}/document`),
    ];
  }

  /** The argument at a path like "left" or "versions/0/id". */
  get(path) {
    return this.arguments?.at(`/${path}`);
  }

  string(name) {
    return this.get(name)?.isString ? this.get(name).value : undefined;
  }

  isOn(name) {
    return this.get(name)?.text === "true";
  }

  get extension() {
    return this.syntax === "jsonl" ? "jsonl" : "json";
  }

  get digest() {
    return (this.#digest ??= digest(this.text));
  }

  /** Stands for base, whatever its layout. In a history, any version may be the ancestor. */
  get baseDigest() {
    const bases = (this.hasClocks ? this.documents : ["base"]).flatMap((at) => this.get(at) ?? []);
    return (this.#baseDigest ??= digest(bases.map((base) => bare(this.document(base))).join()));
  }

  /** The editor that holds the whole document of a merge's side, or of the version with this id. */
  editorOf(side, id) {
    if (id === undefined) return side === "base" || !this.isOn("as_patches") ? side : undefined;
    return `versions/${this.versions.findIndex((one) => one.get("id").value === id)}/document`;
  }

  /** A whole document as text, in its own layout if it has one. */
  document(node, width = 72) {
    return this.jsonText && node.isString ? node.value : format(node, width);
  }

  /** The value of a whole document that the tool has accepted or written. */
  value(node) {
    if (!this.jsonText || !node?.isString) return node;
    if (!this.#values.has(node)) this.#values.set(node, parseDocument(node.value, this.syntax));
    return this.#values.get(node);
  }

  /** A patch, or a value from inside a document. These are always strict JSON. */
  part(node) {
    return node && this.jsonText ? parse(node.value) : node;
  }
}
