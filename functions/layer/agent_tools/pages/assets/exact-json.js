// JSON as it was written. JSON.parse would round numbers and move integer-like keys to the front.

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source;
const TOKEN = new RegExp(`${STRING}|[{}[\\]]|[^\\s"{}[\\]:,]+`, "g");
const STRING_OR_COMMENT = new RegExp(`(${STRING})|//[^\\r\\n]*|/\\*[^]*?(?:\\*/|$)`, "g");
const STRING_OR_LAST_COMMA = new RegExp(`(${STRING})|,(?=\\s*[\\]}])`, "g");
const CLOSER = { "{": "}", "[": "]" };

/** A value that knows its own text, and where that stands in the source. */
class JsonNode {
  #members;
  #value;

  constructor(source, start, end, children) {
    this.text = source.slice(start, end);
    this.start = start;
    this.end = end;
    /** An array's elements, or an object's keys and values by turns. */
    this.children = children;
  }

  get isObject() {
    return this.text[0] === "{";
  }

  get isArray() {
    return this.text[0] === "[";
  }

  get isString() {
    return this.text[0] === '"';
  }

  /** The same for any two nodes that differ only in layout. */
  get compact() {
    return format(this, Infinity);
  }

  /** The value as JavaScript has it, which rounds numbers. For a caller's data, use text. */
  get value() {
    return (this.#value ??= JSON.parse(this.text));
  }

  /** An object's values by key. As on the server, the last of a repeated key wins. */
  get members() {
    if (this.#members) return this.#members;
    this.#members = new Map();
    for (let i = 0; this.isObject && i < this.children.length; i += 2) {
      this.#members.set(this.children[i].value, this.children[i + 1]);
    }
    return this.#members;
  }

  get(key) {
    return this.members.get(key);
  }

  /** The element or member that one token of a JSON Pointer names. */
  child(token) {
    return this.isArray ? this.children[Number(token)] : this.get(token);
  }

  at(pointer) {
    return tokensOf(pointer).reduce((node, token) => node?.child(token), this);
  }
}

export const parentOf = (pointer) => pointer.slice(0, pointer.lastIndexOf("/"));

export function tokensOf(pointer) {
  const unescaped = (token) => token.replaceAll("~1", "/").replaceAll("~0", "~");
  return pointer.split("/").slice(1).map(unescaped);
}

/** Throws a SyntaxError if the source is not JSON. */
export function parse(source) {
  JSON.parse(source.replace(/^\uFEFF/, ""));
  return parseUnchecked(source);
}

/** A whole document, which a tool must have accepted in this syntax. */
export function parseDocument(source, syntax) {
  return parseUnchecked(syntax === "jsonl" ? `[${source}]` : withoutComments(source));
}

/** Any text, valid or not, without its layout and comments. */
export function bare(source) {
  return withoutComments(source).match(TOKEN)?.join(" ") ?? "";
}

/** Puts spaces in place of comments and trailing commas, so that all else keeps its position. */
export function withoutComments(source) {
  const blank = (found, string) => string ?? found.replace(/./g, " ");
  return source.replace(STRING_OR_COMMENT, blank).replace(STRING_OR_LAST_COMMA, blank);
}

/** The comments in a text that starts between two tokens, each as a match with its index. */
export function commentsIn(source) {
  return [...source.matchAll(STRING_OR_COMMENT)].filter(([, string]) => !string);
}

function parseUnchecked(source) {
  const tokens = source.matchAll(TOKEN);
  const next = () => tokens.next().value;

  function read(first) {
    const children = [];
    let last = first;
    if (Object.hasOwn(CLOSER, first[0])) {
      while ((last = next())[0] !== CLOSER[first[0]]) children.push(read(last));
    }
    return new JsonNode(source, first.index, last.index + last[0].length, children);
  }

  return read(next());
}

export function isJson(source) {
  try {
    JSON.parse(source.replace(/^\uFEFF/, ""));
    return true;
  } catch {
    return false;
  }
}

/** The object that the source holds, or undefined if it holds anything else. */
export function parseObject(source) {
  return /^\s*\{/.test(source) && isJson(source) ? parseUnchecked(source) : undefined;
}

/** Changes only whitespace. A container stays on one line if it fits in width. */
export function format(node, width, indent = "") {
  const opener = node.text[0];
  if (!Object.hasOwn(CLOSER, opener)) return node.text;

  const inner = `${indent}  `;
  const texts = node.children.map((child) => format(child, width, inner));
  const parts =
    opener === "[" ? texts : texts.flatMap((text, i) => (i % 2 ? `${texts[i - 1]}: ${text}` : []));
  const line = parts.join(", ");
  if (!line || (indent.length + line.length <= width && !line.includes("\n"))) {
    return opener + line + CLOSER[opener];
  }
  return `${opener}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${CLOSER[opener]}`;
}

/**
 * Gives a member of a valid object this JSON text as its value, or removes it if text is undefined.
 * The path is like "left" or "versions/0/id". No other member changes.
 */
export function setMember(source, path, text) {
  const key = path.split("/").at(-1);
  const object = parseUnchecked(source).at(parentOf(`/${path}`));
  const { children } = object;
  const old = object.get(key);
  if (text !== undefined) {
    const end = children.at(-1)?.end ?? object.start + 1;
    const member = `${children.length ? "," : ""}\n  ${JSON.stringify(key)}: ${text}`;
    return replaceNodes(source, [old ? [old, text] : [{ start: end, end }, member]]);
  }
  if (!old) return source;
  const at = children.indexOf(old);
  const range = children[at + 1]
    ? { start: children[at - 1].start, end: children[at + 1].start }
    : { start: children[at - 2]?.end ?? object.start + 1, end: old.end };
  return setMember(replaceNodes(source, [[range, ""]]), path, undefined); // The key may repeat.
}

/** Gives a member of a valid object an array of these JSON texts. */
export function setElements(source, key, texts) {
  return setMember(source, key, `[\n    ${texts.join(",\n    ")}\n  ]`);
}

/** Adds JSON texts to the array at a key of an object. What is not an array is left alone. */
export function append(source, key, texts) {
  const object = texts.length ? parseObject(source) : undefined;
  const old = object?.get(key);
  if (!object || (old && !old.isArray && old.text !== "null")) return source;
  return setElements(source, key, [...(old?.children ?? []).map((child) => child.text), ...texts]);
}

/** Each replacement is a node of the source, and the text to put in its place. */
export function replaceNodes(source, replacements) {
  const inOrder = replacements.toSorted(([a], [b]) => a.start - b.start);
  const endBefore = (index) => inOrder[index - 1]?.[0].end ?? 0;
  const pieces = inOrder.map(([{ start }, text], i) => source.slice(endBefore(i), start) + text);
  return pieces.join("") + source.slice(endBefore(inOrder.length));
}
