// Between an editor's content and its argument. A document travels as a string of its text, so
// that the tool sees the comments and the layout. Pointers are typed one on each line.

import { Call } from "./call.js";
import { parseObject, replaceNodes, setMember } from "./exact-json.js";

const WIDTH = 32;
const PATCH_WIDTH = 72; // At this width, an operation is a line.
const QUOTED = /^"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"$/;
const HOLDS_POINTERS = /^(pointers|ignore)$/;
const HOLDS_ONE_LINE = /^actor$|\/(id|clock)$/;
const IS_LEFT_OUT_IF_EMPTY = /^actor$|\/(document|clock)$/;

export function contentOf(call, editor) {
  const given = call.get(editor);
  if (!given) return "";
  if (HOLDS_POINTERS.test(editor) && given.isArray) return given.children.map(lineOf).join("\n");
  if (HOLDS_ONE_LINE.test(editor)) return given.isString ? given.value : given.compact;
  return call.document(given, editor === "patch" ? PATCH_WIDTH : WIDTH);
}

/** The argument for an editor's content, as JSON text. Undefined leaves the argument out. */
export function argumentFor(editor, content) {
  if (!content && IS_LEFT_OUT_IF_EMPTY.test(editor)) return undefined;
  // A clock that is half typed travels as a string, so that the arguments stay valid JSON.
  if (editor.endsWith("/clock") && parseObject(content)) return content.trim();
  if (!HOLDS_POINTERS.test(editor)) return JSON.stringify(content);
  const lines = content.replace(/^\uFEFF/, "").split(/\r\n?|\n/).filter((line) => line.trim());
  return JSON.stringify(lines.map((line) => (QUOTED.test(line) ? JSON.parse(line) : line)));
}

function lineOf(pointer) {
  return pointer.isString && /^\/.*$/.test(pointer.value) ? pointer.value : pointer.text;
}

/** The same arguments with a syntax, and so with every document as text. */
export function withSyntax(text) {
  const call = Call.of(text);
  if (call.syntax) return text;
  const asText = (editor) => [call.get(editor), argumentFor(editor, contentOf(call, editor))];
  // A resolution's value must travel as text too, or "1" would become 1.
  const resolutions = call.jsonText ? [] : (call.get("resolutions")?.children ?? []);
  const values = resolutions.filter((one) => one.get("value") && !one.get("take")?.isString);
  const converted = replaceNodes(text, [
    ...call.documents.filter((editor) => call.get(editor)).map(asText),
    ...values.map((one) => [one.get("value"), JSON.stringify(one.get("value").text)]),
  ]);
  return setMember(setMember(converted, "json_text", undefined), "syntax", '"jsonc"');
}
