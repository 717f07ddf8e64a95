// A tool's result, with what was asked; and the calls that it takes to get one.
//
// A resolution names just a path, which after an edit may be another record's. So a choice is sent
// only once the tool has reported its conflict, and with the path that the conflict has now.

import { Call } from "./call.js";
import { Conflict } from "./conflict.js";
import { parse } from "./exact-json.js";
import { PAGE } from "./page.js";
import { NOT_A_TOOLS, post } from "./server.js";

export class Answer {
  /** text, rules and choices are what was sent, and body what came back. */
  constructor({ text, rules, choices, body }) {
    Object.assign(this, { text, rules, choices, body });
    this.call = Call.of(text);
    this.result = parse(body);
    const reported = this.result.get("conflicts")?.children ?? [];
    this.conflicts = reported.map((node) => new Conflict(node, this.call));
  }

  toJSON() {
    const { text, rules, choices, body } = this;
    return { text, rules, choices, body };
  }

  /** The conflicts for which the work has no choice. */
  unsettled(work) {
    const standing = work.standingChoices;
    return this.conflicts.filter(({ fingerprint }) => !standing.has(fingerprint));
  }

  /** The work's choices that this answer shows to hold, or undefined if it cannot tell. */
  choicesFor(work) {
    const standing = work.standingChoices;
    const decided = (choice) => JSON.stringify([choice?.pick, choice?.value]);
    const stands = (sent) => decided(standing.get(sent.fingerprint)) === decided(sent);
    const sameRules = JSON.stringify(work.rulesInForce) === JSON.stringify(this.rules);
    if (work.text !== this.text || !sameRules || !this.choices.every(stands)) return undefined;
    const settled = this.conflicts.filter(({ fingerprint }) => standing.has(fingerprint));
    const added = settled.map(({ fingerprint, path }) => ({ ...standing.get(fingerprint), path }));
    return [...this.choices, ...added];
  }

  isCurrent(work) {
    return this.choicesFor(work)?.length === this.choices.length;
  }
}

/** Gives one of answer, refusals (of choices, by fingerprint) and trouble. known saves a call. */
export async function ask(work, known, signal) {
  const { text, rulesInForce: rules } = work;
  const choices = known?.choicesFor(work) ?? [];
  const { result, error, failure, body } = await post(PAGE.callPath, work.request(choices), signal);
  if (!result) {
    const refusals = refusalsIn(error, work, choices);
    return refusals.size ? { refusals } : { trouble: { text, error, failure, body } };
  }
  try {
    const answer = new Answer({ text, rules, choices, body });
    return answer.isCurrent(work) ? { answer } : ask(work, answer, signal);
  } catch {
    return { trouble: { text, failure: NOT_A_TOOLS, body } };
  }
}

function refusalsIn(error, work, choices) {
  const typed = work.call.get("resolutions")?.children.length ?? 0;
  const refusals = new Map();
  for (const { path, message } of error?.value.details ?? []) {
    const [, argument, index] = path.split("/");
    const choice = argument === "resolutions" && choices[index - typed];
    if (choice) refusals.set(choice.fingerprint, message);
  }
  return refusals;
}
