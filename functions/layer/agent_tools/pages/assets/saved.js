// Keeps a page's state through Reload and Back. It is for this tab only, and ends with it.

import { Answer } from "./answer.js";
import { PAGE } from "./page.js";
import { Work } from "./work.js";

export function load() {
  const { work, aside = [] } = read(PAGE.tool) ?? {};
  const answer = read(`${PAGE.tool} answer`);
  return {
    work: new Work(work),
    aside: aside.map((entry) => ({ ...entry, work: new Work(entry.work) })),
    answer: answer && new Answer(answer),
  };
}

/** Whether the person's own work could be kept. An answer takes what room is left. */
export function save({ work, aside, answer }) {
  write(`${PAGE.tool} answer`, undefined);
  const isKept = write(PAGE.tool, { work, aside });
  if (isKept) write(`${PAGE.tool} answer`, answer);
  return isKept;
}

/** Leaves work for another tool's page to open. Gives whether there was room. */
export function handOver(tool, work) {
  return write(`${tool} handed over`, work);
}

export function takeHandedOver() {
  const work = read(`${PAGE.tool} handed over`);
  write(`${PAGE.tool} handed over`, undefined);
  return work && new Work(work);
}

function read(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key)) ?? undefined;
  } catch {
    return undefined; // Storage can be turned off.
  }
}

function write(key, value) {
  try {
    sessionStorage.removeItem(key); // If there is no room, older work must not come back instead.
    if (value) sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
