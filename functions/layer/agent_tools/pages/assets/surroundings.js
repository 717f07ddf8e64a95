// What a side's document shows around a value: the names of the records above it, and comments.

import { clip, element } from "./elements.js";
import { commentsIn, parentOf, tokensOf } from "./exact-json.js";

const NAME_MEMBERS = ["name", "title", "label", "id", "_id", "uuid", "key"];
const LONGEST_NAME = 40;

const namesOf = (node) => JSON.stringify(NAME_MEMBERS.map((member) => node?.get(member)?.compact));
const elementsByNames = new WeakMap(); // An array may hold thousands of conflicts.

/** Each step from a document down to the value at a pointer. */
function stepsTo(document, at = "") {
  let node = document;
  return tokensOf(at).map((token) => {
    const parent = node;
    node = parent?.child(token);
    const nameMember = parent?.isArray && NAME_MEMBERS.find((member) => node?.get(member));
    return { parent, token, node, nameMember };
  });
}

/** The way to a value, like `columns → "Doing" → limit`. False if it passes no record. */
export function namedPlace(document, at) {
  const steps = stepsTo(document, at);
  const words = steps.map(({ token, node, nameMember }) => {
    if (!nameMember) return token;
    const name = node.get(nameMember);
    return clip(name.isString ? name.text : `${nameMember} ${name.compact}`, LONGEST_NAME);
  });
  return steps.some((step) => step.nameMember) && element("p.place", words.join(" → "));
}

/** The way to a side's value by names alone. A step is undefined where only an index can tell. */
export function namesAbove({ document, at }) {
  return stepsTo(document, at).map(({ parent, token, node, nameMember }) => {
    if (!parent?.isArray) return token + namesOf(parent);
    if (!elementsByNames.has(parent)) {
      elementsByNames.set(parent, Map.groupBy(parent.children, namesOf));
    }
    const isOnlyOne = nameMember && elementsByNames.get(parent).get(namesOf(node)).length === 1;
    return isOnlyOne ? namesOf(node) : undefined;
  });
}

/** The comments above, inside and beside a side's value, or a run of this many elements. */
export function commentsAt({ document, source, at }, length) {
  const parent = source && at && length && document.at(parentOf(at));
  const index = parent ? parent.children.indexOf(document.at(at)) : -1;
  if (index < 0 || !parent.children[index + length - 1]) return [];
  const { children } = parent;
  const first = parent.isObject ? index - 1 : index; // A member starts with its key.
  const last = index + length - 1;
  const from = children[first - 1]?.end ?? parent.start;
  const text = source.slice(from, children[last + 1]?.start ?? parent.end);
  const lineEnd = (offset) => from + `${text}\n`.indexOf("\n", offset - from);
  // A comment that follows the previous sibling, on that sibling's line, is not this value's.
  const start = Math.min(lineEnd(from), children[first].start);
  const end = lineEnd(children[last].end);
  const isOwn = ({ index }) => start <= from + index && from + index < end;
  return commentsIn(text).filter(isOwn).map(([comment]) => comment);
}
