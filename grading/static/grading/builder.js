// The assignment builder's list of questions. The order of its rows is the order in which they are sent.

const form = /** @type {HTMLFormElement} */ (document.getElementById("assignment"));
const items = document.getElementById("items");

const rowOf = (question) => items.querySelector(`[data-question="${question}"]`);

function add(button) {
  const { add: question, title, sample, tries } = button.dataset;
  const html = document.getElementById("blank-row").innerHTML.replaceAll("__row__", `new${question}`);
  items.insertAdjacentHTML("beforeend", html);
  const row = /** @type {HTMLElement} */ (items.lastElementChild);
  row.dataset.question = row.querySelector("input[name$=-question]").value = question;
  row.querySelector("input[name$=-title]").value = title;
  row.querySelector("summary").replaceWith(button.closest("li").querySelector("summary").cloneNode(true));
  row.querySelector("details").dataset.sample = sample;
  row.querySelector("input[name$=-tries]").value = tries;
}

function remove(row) {
  const name = row.querySelector("[name=row]");
  name.name = "removed";
  form.append(name);
  row.remove();
}

function show() {
  document.getElementById("no-items").hidden = items.children.length > 0;
  const used = new Set([...items.querySelectorAll("select")].map((select) => select.value));
  for (const pick of form.querySelectorAll("[data-group]")) {
    pick.hidden = pick.querySelector("input").disabled = !used.has(pick.dataset.group);
  }
  for (const button of document.querySelectorAll("[data-add]")) {
    const added = Boolean(rowOf(button.dataset.add));
    button.textContent = added ? "Added ✓" : "Add";
    button.classList.toggle("secondary", added);
    button.setAttribute("aria-disabled", String(added));
  }
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-add], [data-move], [data-remove], #gate");
  if (!button) return;
  const row = button.closest("li");
  if (button.id === "gate") {
    form.mode.value = "exam";
    form.negative_marking.checked = true;
  } else if ("add" in button.dataset) {
    if (!rowOf(button.dataset.add)) add(button);
  } else if ("remove" in button.dataset) remove(row);
  // The neighbour moves, so that the pressed button keeps the focus.
  else if (button.dataset.move === "up") row.after(row.previousElementSibling ?? "");
  else row.before(row.nextElementSibling ?? "");
  form.dispatchEvent(new Event("input"));
});

form.addEventListener("input", show);
document.addEventListener("browsed", show);
show();
