// The Copy button of every snippet, including those that a result adds later.

const FEEDBACK_MS = 2000;

async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    return "Copied";
  } catch {
    // Browsers withhold the clipboard from plain HTTP, except on loopback.
    source.replaceChildren(source.textContent); // A hidden part could not be selected.
    getSelection().selectAllChildren(source);
    return "Selected: now copy it";
  }
}

document.addEventListener("click", async ({ target: button }) => {
  if (!button.matches("[data-copies]")) return;
  button.textContent = await copy(document.getElementById(button.dataset.copies));
  setTimeout(() => (button.textContent = "Copy"), FEEDBACK_MS);
});
