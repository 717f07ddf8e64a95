// A conflict from a result, read beside the documents that gave it.

import { digest } from "./digest.js";
import { namesAbove } from "./surroundings.js";

export class Conflict {
  #call;
  #fingerprint;

  constructor(node, call) {
    this.#call = call;
    this.node = node;
    this.path = node.get("path").value;
    /** The name of the check that the edits fail together, if that is the conflict. */
    this.check = node.get("check")?.value;
    const suggested = node.get("suggested_rule")?.value;
    const offers = node.get("offers")?.value ?? [];
    const isOffered = !suggested || offers.some(({ rule }) => rule.merge === suggested.merge);
    this.offers = isOffered ? offers : [{ rule: suggested }, ...offers];
    // Beside a suggested rule, a hint tells a program how to add that rule, as its button does.
    this.hint = (this.check || !suggested) && node.get("hint")?.value;
    const named = (name) => this.#side(name, node.get(name), { take: name });
    // A version's label has quotes, since its id can be "base".
    const head = (one) => this.#side(one.get("id").text, one, { version: one.get("id").value });
    this.base = named("base");
    /** Left and right, or the heads. */
    this.sides = node.get("versions")?.children.map(head) ?? ["left", "right"].map(named);
  }

  #side(label, report, pick) {
    const call = this.#call;
    const editor = call.editorOf(pick.take, pick.version);
    const given = call.documents.includes(editor) ? call.get(editor) : undefined;
    const pointer = report.get("pointer")?.value;
    return {
      label,
      editor,
      pick,
      isUnknown: Boolean(report.get("unknown")),
      value: call.part(report.get("value")),
      /** The tool gives a pointer only where the conflict's path does not lead to the value. */
      pointer,
      /** Where the value stands in this side's document, if the side has one. */
      at: report.get("value") && (pointer ?? this.path),
      /** The document's text, if it can have comments. */
      source: call.syntax === "jsonc" && given?.value,
      /** The document is undefined if it is a patch, or an ancestor that the tool worked out. */
      document: call.value(given),
    };
  }

  /** A run of elements, whose path ends like /2:4. A key like that is in a pointer too. */
  get isStretch() {
    const range = /\/\d+:\d+$/;
    const { pointer } = this.sides[0];
    return range.test(this.path) && pointer !== undefined && !range.test(pointer);
  }

  /** Who holds what, and in which record. A choice holds for as long as this stays the same. */
  get fingerprint() {
    if (this.#fingerprint) return this.#fingerprint;
    const sides = [this.base, ...this.sides];
    const held = sides.map(({ label, isUnknown, value }) => [label, isUnknown, value?.compact]);
    const names = sides.filter(({ document, at }) => document && at).flatMap(namesAbove);
    // An index means the same record only while base is the same.
    const where = names.length && names.every(Boolean) ? names : [this.path, this.#call.baseDigest];
    // The same edits can fail a check in two places, and a typed value is meant for one of them.
    const broken = this.check === "once" || (this.check && [this.check, this.path]);
    return (this.#fingerprint = digest(JSON.stringify([broken, held, where])));
  }
}
