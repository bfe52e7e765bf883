// A row of keys under each formula box, for what a phone's keyboard hides or lacks. The box lists them in `data-symbols`.

// A screen reader skips most punctuation, and says letters by itself.
const SPOKEN = {
  "(": "open bracket", ")": "close bracket", "[": "open square bracket", "]": "close square bracket",
  ",": "comma", ":": "colon", "+": "plus", "−": "minus", "/": "divided by", "^": "to the power", "²": "squared",
  "√": "square root", Σ: "sum", ᵀ: "transpose", "⊙": "times, entry by entry", "‖": "norm bar",
};
const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

const spoken = (symbol) => SPOKEN[symbol] ?? (/^\p{Lu}/u.test(symbol) ? `capital ${symbol}` : symbol);

function rowFor(input) {
  const row = Object.assign(document.createElement("div"), { className: "symbol-keys", role: "toolbar" });
  row.ariaLabel = `Keys for ${input.labels[0].querySelector(".unseen").textContent}`;
  const keys = input.dataset.symbols.split(" ").map((symbol, place) => {
    const shown = { type: "button", className: "secondary", textContent: symbol, ariaLabel: spoken(symbol) };
    return Object.assign(document.createElement("button"), shown, { tabIndex: place ? -1 : 0 });
  });
  row.append(...keys);

  let hasCaret = false;
  for (const type of ["focus", "blur"]) input.addEventListener(type, () => (hasCaret = true));
  // The box keeps the focus, so a phone keeps its keyboard open.
  row.addEventListener("mousedown", (event) => event.preventDefault());
  row.addEventListener("click", ({ target }) => {
    if (target === row) return;
    if (!hasCaret && input !== document.activeElement) input.setSelectionRange(input.value.length, input.value.length);
    input.focus();
    // Unlike `setRangeText`, this is typing: it fires `input`, scrolls to the caret and can be undone.
    document.execCommand("insertText", false, target.textContent);
  });
  // Tab stops at one key of the row, and the arrows reach the rest.
  row.addEventListener("keydown", (event) => {
    if (!(event.key in MOVES)) return;
    event.preventDefault();
    const next = keys.at((keys.findIndex((key) => key.matches(":focus")) + MOVES[event.key]) % keys.length);
    for (const key of keys) key.tabIndex = key === next ? 0 : -1;
    next.focus();
  });
  return row;
}

function addRows() {
  for (const input of document.querySelectorAll(".box:not(:has(.symbol-keys)) .entry [data-symbols]")) {
    input.closest(".entry").after(rowFor(input));
  }
}

addRows();
document.addEventListener("updated", addRows);
