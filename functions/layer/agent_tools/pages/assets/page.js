// What the server says about this page.

import { byId } from "./elements.js";

const { dataset } = byId("example");

export const PAGE = {
  tool: dataset.tool,
  callPath: dataset.path,
  example: byId("arguments").defaultValue,
  /** The arguments that have a large editor, into which a file can be opened. */
  documents: [...document.querySelectorAll(".document textarea")].map((area) => area.id),
  hasPresets: Boolean(byId("preset")),
  hasVersions: Boolean(byId("versions")),
  canRun: "canRun" in dataset,
  /** The patch page's path, if the deployment has that tool. */
  patchPage: dataset.patchPage,
  /** The tables of templates/words.html. */
  words: JSON.parse(dataset.words),
};
