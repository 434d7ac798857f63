// Every page works without this file. It adds copy buttons, select-all, live
// progress and previews, a question before what cannot be undone, and "/" for the search box.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const notes = (region) => all("input[name=note]", region);
const ticks = (form) => all("input[type=checkbox][name=id]", form);

function reveal() {
  all("[data-copy], [data-select-all]").forEach((control) => (control.hidden = false));
  all("[data-no-script]").forEach((note) => (note.hidden = true));
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  try {
    await navigator.clipboard.writeText(source.textContent);
  } catch {
    // Plain HTTP has no clipboard API.
    getSelection().selectAllChildren(source);
    if (!document.execCommand("copy")) return;
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

function showSelection(form) {
  const boxes = ticks(form);
  const ticked = boxes.filter((box) => box.checked).length;
  all("[data-needs-selection]", form).forEach((button) => (button.disabled = ticked === 0));
  for (const master of all("[data-select-all]", form)) {
    master.checked = ticked === boxes.length;
    master.indeterminate = ticked > 0 && ticked < boxes.length;
  }
}

// A region with data-live is fetched again until the attribute is empty, and is
// replaced when its value changes. What is open, typed or focused in it stays so.
async function follow(id, pause) {
  const shown = document.getElementById(id);
  if (!shown?.dataset.live) return;
  await new Promise((resume) => setTimeout(resume, pause));
  const typing = notes(shown).some((input) => input.value !== input.defaultValue || input === document.activeElement);
  if (!document.hidden && !typing) {
    try {
      const response = await fetch(location.href);
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(id);
      // A redirect is no sign: a refused form's address leads back to its page. A busy node is asked again.
      if (!fresh && response.status < 500 && response.status !== 429) return; // signed out, or gone
      if (fresh && fresh.dataset.live !== shown.dataset.live) {
        replace(shown, fresh);
        return follow(id, 1000);
      }
    } catch {
      // The node may be restarting. Ask again.
    }
  }
  return follow(id, Math.min(pause * 1.5, 10000));
}

function replace(shown, fresh) {
  const focusable = "a, button, summary, input";
  // Only the same control of the same delivery gets the focus back, or Enter could press another.
  const identity = (control) => [control.closest("[id]")?.id, control.name, control.textContent].join();
  const focused = shown.contains(document.activeElement) && identity(document.activeElement);
  const open = all("details[open]", shown).map((details) => details.id);
  for (const note of notes(fresh)) {
    note.defaultValue = notes(shown).find((old) => identity(old) === identity(note))?.value ?? "";
  }
  shown.replaceWith(fresh);
  all("details", fresh).forEach((details) => (details.open = open.includes(details.id)));
  reveal();
  all(focusable, fresh).find((control) => identity(control) === focused)?.focus({ preventScroll: true });
}

// An endpoint's form is previewed while its section is open. Only what decides the body
// is sent, so no secret leaves before it is saved, and only the latest answer is shown.
function previewLive(button) {
  const { form } = button;
  const section = button.closest("details");
  const names = ["csrf", "tenant", "format", "transform", "content_type", "sample"];
  let timer, asking;
  async function ask() {
    if (!section.open) return;
    const { signal } = (asking = new AbortController());
    const body = new URLSearchParams([...new FormData(form)].filter(([name]) => names.includes(name) || name.startsWith("event_type")));
    let fresh;
    try {
      const response = await fetch(button.formAction, { method: "POST", body, signal });
      fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    } catch {
      // It is said below.
    }
    if (signal.aborted) return;
    const [shown, result] = [document, fresh].map((page) => page?.getElementById("preview"));
    button.hidden = Boolean(result);
    if (!result) return shown.replaceChildren("The preview could not be made. Press Preview to see why.");
    shown.replaceChildren(...result.childNodes);
    const samples = form.elements.sample;
    if (samples !== document.activeElement) samples.replaceWith(fresh.getElementById("samples"));
  }
  function askSoon(pause) {
    asking?.abort();
    clearTimeout(timer);
    timer = setTimeout(ask, pause);
  }
  form.addEventListener("input", ({ target }) => {
    if (target.name === "tenant") form.elements.sample.replaceChildren(); // They were another tenant's.
    if (names.includes(target.name)) askSoon(300);
  });
  section.addEventListener("toggle", () => askSoon(0));
  askSoon(0);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) copy(button);
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-select-all]")) ticks(target.form).forEach((box) => (box.checked = target.checked));
  if (target.form) showSelection(target.form);
});

document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && search && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.select();
    search.focus();
  }
});

addEventListener("pageshow", () => all("form").forEach(showSelection));
reveal();
all("[data-preview]").forEach(previewLive);
all("[data-live]").forEach((region) => follow(region.id, 400));
