// Behaviour that any admin page asks for with an attribute, since the content policy allows no inline script.

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (event.target.closest("[data-print]")) print();
});

document.addEventListener("change", (event) => {
  const input = /** @type {HTMLInputElement} */ (event.target);
  if (input.matches("[data-submit]")) input.form.requestSubmit();
});

// An element with an id and `data-refresh` is fetched again until the server sends it without.
async function refresh() {
  const waiting = document.querySelectorAll("[data-refresh]");
  if (!waiting.length) return;
  try {
    const reply = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const element of waiting) {
      const replacement = fresh.getElementById(element.id);
      if (replacement) element.replaceWith(replacement);
    }
  } catch {
    // The server is out of reach for now, and the next turn tries again.
  }
  setTimeout(refresh, 1500);
}
setTimeout(refresh, 700);

// A form with `data-guard` asks before the page is left with changes unsaved.
for (const form of document.querySelectorAll("form[data-guard]")) {
  form.addEventListener("input", () => (form.dataset.guard = "changed"));
  form.addEventListener("submit", (event) => {
    if (!event.defaultPrevented) form.dataset.guard = "";
  });
  addEventListener("beforeunload", (event) => form.dataset.guard && event.preventDefault());
}

// The browser can't point at a faulty field inside a closed section.
const openSection = ({ target }) => target.closest("details")?.setAttribute("open", "");
document.addEventListener("invalid", openSection, true);

// Back loads a page afresh, so its history entry remembers the id with which its form was sent.
document.addEventListener("submit", (event) => {
  const id = event.target.elements["form-id"]?.value;
  if (id && !event.defaultPrevented) history.replaceState({ sentForm: id }, "");
});
for (const note of document.querySelectorAll("[data-sent-before]")) {
  // Someone who came by a link, to write their next question perhaps, isn't sending anything again.
  if (!history.state?.sentForm) note.remove();
  if (!history.state?.sentForm?.startsWith(note.dataset.sentBefore)) continue;
  const form = note.closest("form");
  // An editor would come back empty, so go to what it saved.
  if ("guard" in form.dataset) location.replace(note.querySelector("a").href);
  else form.elements["form-id"].value = history.state.sentForm;
}
