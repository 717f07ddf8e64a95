"""What a person does on a page, and what they see there."""

import json
import re
import subprocess

from playwright.sync_api import expect

SIDES = ("Base", "Left", "Right")


def button(page, label):
    return page.get_by_role("button", name=label, exact=True).first


def editor(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def arguments_editor(page):
    """On the merge page it has to be opened first."""
    if page.locator("#arguments").is_hidden():
        page.locator("summary", has_text="Raw arguments").click()
    return editor(page, "Arguments")


def fill_arguments(page, arguments):
    arguments_editor(page).fill(as_text(arguments))


def choose_file(page, side, name, data):
    with page.expect_file_chooser() as chooser:
        button(page, f"Open file as {side.lower()}").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})
    page.wait_for_function("input => !input.value", arg=chooser.value.element)  # It has been read.


def drop_file(page, label, name, text):
    dragging = """([name, text]) => {
      const dragged = new DataTransfer();
      dragged.items.add(new File([text], name));
      return dragged;
    }"""
    dragged = page.evaluate_handle(dragging, [name, text])
    editor(page, label).dispatch_event("drop", {"dataTransfer": dragged})
    expect(editor(page, label)).to_have_value(text.replace("\r", ""))


def choose_files(page, name, *documents):
    for side, document in zip(SIDES, documents, strict=True):
        choose_file(page, side, name, as_text(document).encode())


def as_text(document):
    return document if isinstance(document, str) else json.dumps(document)


def download(page):
    with page.expect_download() as saving:
        button(page, "Download").press("Enter")
    return saving.value.suggested_filename, saving.value.path().read_bytes()


def settled(page):
    expect(page.locator("#outcome")).to_have_attribute("aria-busy", "false")


def press(page, label):
    """Presses a button that makes a call, and waits for the outcome. Returns the first request."""
    with page.expect_request("**/call") as sent:
        button(page, label).click()
    settled(page)
    return sent.value


def run(page, arguments):
    fill_arguments(page, arguments)
    return press(page, "Run")


def merge(page, *documents, preset=None):
    if preset:
        page.get_by_label("Preset").select_option(label=preset)
    for side, document in zip(SIDES, documents, strict=True):
        editor(page, side).fill(as_text(document))
    press(page, "Run")


def reconcile(page, *documents):
    for label, document in zip(("Base", "Version 1", "Version 2"), documents, strict=True):
        editor(page, label).fill(as_text(document))
    press(page, "Run")


def add_rule(page, path, kind):
    if page.get_by_label("Path").is_hidden():
        page.get_by_text("Add a rule").click()
    page.get_by_label("Path").fill(path)
    page.locator("[name=kind]").select_option(kind)
    press(page, "Add rule")


def copy(page, element_id):
    copier = page.locator(f"[data-copies={element_id}]")
    copier.click()
    expect(copier).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def shell(command, **options):
    return subprocess.check_output(["sh"], input=command, text=True, **options)


def merged(page):
    return json.loads(text_of(page, "#merged"))


def decisions(page):
    return page.locator("#decision-list span").all_text_contents()


def offers(page):
    return page.locator(".conflict").first.get_by_role("button").all_text_contents()


def accented(page):
    return page.locator(".conflict .accented").all_text_contents()


def selection(area):
    """The text before the selection, and the selection."""
    expect(area).to_be_focused()
    return area.evaluate(
        "a => [a.value.slice(0, a.selectionStart), a.value.slice(a.selectionStart, a.selectionEnd)]"
    )


def compact(text):
    return re.sub(r'("(?:[^"\\]|\\.)*")|\s', r"\1", text)


def text_of(page, selector):
    return page.locator(selector).text_content()


def rows(page):
    return [row.locator("td").all_text_contents() for row in page.locator("tbody tr").all()]


def sides(page):
    return [side.locator("> *").all_text_contents() for side in page.locator(".side").all()]


def verdict(page):
    return page.get_by_role("status")
