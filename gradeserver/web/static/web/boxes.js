// The answer boxes: their text, and what is shown beside them as it changes.

const boxes = () => [...document.querySelectorAll("[data-field]")];
const inputsOf = (box) => [...box.querySelectorAll("input, textarea")];
const isOption = (input) => input.type === "radio" || input.type === "checkbox";
const noteOf = (name, kind) => document.getElementById(`field-${name}-${kind}`);

function textOf(box) {
  const filled = inputsOf(box).filter((input) => !isOption(input) || input.checked);
  return filled.map((input) => input.value).join(",");
}

export const answers = () => Object.fromEntries(boxes().map((box) => [box.dataset.field, textOf(box)]));

/** Boxes that aren't named keep their text. */
export function fill(texts) {
  for (const box of boxes().filter((box) => box.dataset.field in texts)) {
    const text = texts[box.dataset.field];
    for (const input of inputsOf(box)) {
      if (isOption(input)) input.checked = text.split(",").includes(input.value);
      else input.value = text;
    }
  }
  showState();
}

/** For text that can no longer go in the boxes: "w after 1 update: 0.7". */
export function inWords(texts) {
  const lines = boxes().filter((box) => texts[box.dataset.field] && texts[box.dataset.field] !== textOf(box)).map((box) => {
    const text = texts[box.dataset.field];
    const picked = inputsOf(box).filter((input) => isOption(input) && text.split(",").includes(input.value));
    const label = box.querySelector(".unseen")?.textContent ?? inputsOf(box)[0].ariaLabel;
    // biome-ignore lint/performance/useDomNodeTextContent: textContent would add the hidden source of typeset maths
    return `${label}: ${picked.map((input) => input.labels[0].innerText.trim()).join(", ") || text}`;
  });
  return lines.join("; ");
}

/** `readings` is the server's HTML for each field. */
export function showReadings(readings) {
  const source = (root) => root.querySelector(".problem, annotation, .math:not(.typeset)")?.textContent;
  for (const [name, html] of Object.entries(readings)) {
    const note = noteOf(name, "reading");
    const newer = new DOMParser().parseFromString(html, "text/html").body;
    if (source(note) === source(newer)) continue; // or a screen reader would read every box again
    note.replaceChildren(...newer.childNodes);
    window.typesetMaths(note);
  }
  showState();
}

export const clearReadings = (names) => showReadings(Object.fromEntries(names.map((name) => [name, ""])));

/** The reason that a try was refused goes once the text has changed, except for boxes that still can't be read. */
export function dropStaleRefusal() {
  const refusal = document.getElementById("refusal");
  if (!refusal) return;
  for (const link of refusal.querySelectorAll("li a")) {
    if (!document.getElementById(`${link.hash.slice(1)}-reading`).querySelector(".problem")) link.parentElement.remove();
  }
  if (!refusal.querySelector("li")) refusal.remove();
}

/** A verdict is on the text that was submitted, so it steps back once that text is changed. */
export function showState() {
  for (const box of boxes()) {
    const name = box.dataset.field;
    const marked = [noteOf(name, "verdict"), noteOf(name, "mark")].map((note) => note?.firstElementChild);
    for (const note of marked) note?.classList.toggle("edited", note.getAttribute("data-marked") !== textOf(box));
    const unreadable = noteOf(name, "reading").querySelector(".problem");
    for (const input of inputsOf(box)) input.ariaInvalid = unreadable ? "true" : null;
    box.style.setProperty("--length", String(textOf(box).length)); // a number's box grows to show all of it
  }
}

/** A table has no room in its cells, so the one being typed in has its reading shown underneath. */
export function followFocus({ target }) {
  const notes = document.getElementById(`${target.id}-notes`);
  if (!notes) return;
  document.querySelector(".cell-notes.current")?.classList.remove("current");
  notes.classList.add("current");
}

/** Enter would spend a try on a half-filled form, so it moves to the next empty box while there is one. */
export function moveOnEnter(event) {
  if (event.key !== "Enter" || event.isComposing || event.target.tagName !== "INPUT") return;
  const all = boxes();
  const next = all.indexOf(event.target.closest("[data-field]")) + 1;
  const empty = next && [...all.slice(next), ...all.slice(0, next)].find((box) => !textOf(box).trim());
  if (!empty) return;
  event.preventDefault();
  inputsOf(empty)[0].focus();
}
