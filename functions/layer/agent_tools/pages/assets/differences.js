// A JSON text with marks on what other texts lack, and with long unmarked stretches folded.

import { count, element, valueBox } from "./elements.js";

const WORD_OR_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"|[^\s"{}[\]:,]+|\S/g;
const PIECE_OF_STRING = /[\p{L}\p{N}]+|\\u....|\\.|./gsu;
const MAX_EDITS = 600; // The search takes the square of this in time and memory.
const CONTEXT_LINES = 4;

export function markedText(text, others) {
  const words = wordsOf(text);
  const differing = new Set(others.flatMap((other) => unmatched(words, wordsOf(other))));
  // Neighbouring words that differ share one mark.
  const differs = (index) => differing.has(words[index]);
  const firsts = words.filter((_, index) => differs(index) && !differs(index - 1));
  const lasts = words.filter((_, index) => differs(index) && !differs(index + 1));
  const ends = [0, ...lasts.map((word) => word.start + word.text.length)];
  const pieces = firsts.map(({ start }, index) => [
    folded(text.slice(ends[index], start)),
    element("mark.differs", text.slice(start, ends[index + 1])),
  ]);
  const rest = text.slice(ends.at(-1));
  return valueBox(pieces, others.length ? folded(rest) : rest);
}

/** Every token, with strings split further. Whitespace counts only inside a string. */
function wordsOf(text) {
  const word = (match, offset) => ({ text: match[0], start: offset + match.index });
  return [...text.matchAll(WORD_OR_STRING)].flatMap((token) =>
    token[0].startsWith('"')
      ? [...token[0].matchAll(PIECE_OF_STRING)].map((piece) => word(piece, token.index))
      : word(token, 0),
  );
}

/** The words of a that are outside a longest common subsequence with b, by Myers's algorithm. */
function unmatched(a, b) {
  // A path has read x words of a and y of b. Those of a that it skipped are a linked list.
  const slide = ({ x, y, skipped }) => {
    while (x < a.length && y < b.length && a[x].text === b[y].text) [x, y] = [x + 1, y + 1];
    return { x, y, skipped };
  };
  const skipA = ({ x, y, skipped }) => ({ x: x + 1, y, skipped: { word: a[x], next: skipped } });
  const skipB = ({ x, y, skipped }) => ({ x, y: y + 1, skipped });

  // The furthest path on each diagonal, with one more edit in each round.
  let paths = [slide({ x: 0, y: 0 })];
  for (let edits = 0; edits < MAX_EDITS; edits++) {
    const done = paths.find(({ x, y }) => x >= a.length && y >= b.length);
    if (done) return listed(done.skipped);
    paths = [...paths, undefined].map((above, index, previous) => {
      const below = previous[index - 1];
      return slide(!below || (above && above.x > below.x) ? skipB(above) : skipA(below));
    });
  }
  // Too unlike to compare in full: what lies beyond the best path counts as different.
  const best = paths.reduce((p, q) => (p.x + p.y >= q.x + q.y ? p : q));
  return [...listed(best.skipped), ...a.slice(best.x)];
}

function listed(skipped) {
  const words = [];
  for (let link = skipped; link; link = link.next) words.push(link.word);
  return words;
}

function folded(text) {
  const lines = text.split("\n");
  const hidden = lines.length - 2 * CONTEXT_LINES;
  if (hidden <= CONTEXT_LINES) return text;
  const middle = lines.slice(CONTEXT_LINES, -CONTEXT_LINES).join("\n");
  return [
    lines.slice(0, CONTEXT_LINES).join("\n"),
    element("details.fold", element("summary", `${count(hidden, "more line")}`), middle),
    lines.slice(-CONTEXT_LINES).join("\n"),
  ];
}
