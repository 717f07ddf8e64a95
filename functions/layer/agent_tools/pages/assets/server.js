// Making a call, and saying in plain words why one did not reach its tool.

import { byId } from "./elements.js";
import { parseObject } from "./exact-json.js";
import { PAGE } from "./page.js";

const PATIENCE_SECONDS = 35; // API Gateway gives up after 30.
/** A proxy on the way can answer with anything. */
export const NOT_A_TOOLS = "The reply was not one that a tool gives.";

// Back would bring the key back with the page. So would undo, if the field were only emptied.
addEventListener("pagehide", () => {
  const field = byId("credential");
  field?.replaceWith(Object.assign(field, { value: "" }).cloneNode());
});

/** Gives any body of the reply, and one of result, error (the tool's) and failure (a sentence). */
export async function post(path, body, signal) {
  const field = byId("credential");
  const secret = field?.value.trim();
  if (field && !/^[ -~]+$/.test(secret)) {
    field.focus();
    const problem = secret ? "has a character that no header can carry" : "is needed for this call";
    return { failure: `Your ${field.dataset.name} ${problem}.` };
  }
  const headers = { "Content-Type": "application/json" };
  if (secret) headers.Authorization = `Bearer ${secret}`;

  const patience = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  try {
    const either = AbortSignal.any([signal, patience]);
    const response = await fetch(path, { method: "POST", headers, body, signal: either });
    return understand(response, await response.text());
  } catch {
    const failure = patience.aborted
      ? `The server gave no answer in ${PATIENCE_SECONDS} seconds. It is safe to run again.`
      : "The server could not be reached. Check your connection and that it is running.";
    return { failure };
  }
}

function understand({ ok, status }, body) {
  const reply = parseObject(body);
  if (ok && reply) return { result: reply, body };
  const error = reply?.get("error");
  const fromTool = error?.get("code")?.isString && error.get("message")?.isString;
  if (fromTool) return { error, body };
  const meaning = PAGE.words.statuses[Math.min(status, 500)] ?? NOT_A_TOOLS;
  return { failure: `HTTP ${status}: ${meaning}`, body };
}
