// The text fields, whose text a script can replace without harm to Ctrl+Z or to its line ends.

const contents = new WeakMap();
const lineEndOf = (text) => text.match(/\r?\n/)?.[0] ?? "\n";

/** An editor's text with its own line ends, which a textarea does not keep. */
export const textIn = (editor) => contents.get(editor) ?? editor.value;

/** onInput gets the editor's id, its text, and whether all of that was replaced. */
export function listenToEditors(onInput) {
  const isAllSelected = (area) => area.selectionEnd - area.selectionStart === area.value.length;
  let [isNew, pasted] = [false, undefined];
  addEventListener("paste", ({ clipboardData }) => (pasted = clipboardData.getData("text")));
  addEventListener("beforeinput", ({ target }) => (isNew = isAllSelected(target)));
  addEventListener("input", ({ target, inputType }) => {
    if (!target.matches(".editor")) return;
    const model = isNew && inputType === "insertFromPaste" ? pasted : textIn(target);
    contents.set(target, target.value.replaceAll("\n", lineEndOf(model)));
    onInput(target.id, textIn(target), isNew);
  });
}

export function showIn(editor, content) {
  if (content === textIn(editor)) return;
  // The browser would replay the old text's undo steps on the new text. A copy has no steps.
  const fresh = Object.assign(editor.cloneNode(true), { value: content });
  const hadFocus = editor === document.activeElement;
  contents.set(fresh, content);
  editor.replaceWith(fresh);
  if (hadFocus) fresh.focus({ preventScroll: true });
}

/** Selects the character at a line and column. The tools count code points, and skip a BOM. */
export function goTo(editor, line, column) {
  const lines = editor.value.split("\n").slice(0, line);
  const hasMark = lines.length === 1 && editor.value.startsWith("\uFEFF");
  const last = [...lines.pop()].slice(0, hasMark ? column : column - 1).join("");
  const offset = [...lines, last].join("\n").length;
  editor.closest("details")?.setAttribute("open", "");
  editor.setSelectionRange(offset, offset);
  editor.focus(); // Focusing scrolls to a caret, though not to a selection.
  editor.setSelectionRange(offset, offset + 1);
}
