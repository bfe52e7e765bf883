// The question editor: its live preview, and the buttons that change the form's shape without leaving the page.

(() => {
  const form = /** @type {HTMLFormElement} */ (document.getElementById("question"));
  const preview = /** @type {HTMLFormElement} */ (document.getElementById("preview"));
  // The server drops a waiting preview when the same tab sends a newer one.
  const tab = { "X-Preview-Tab": String(Math.random()) };
  let timer, latest;

  // These requests save nothing, so they go without the form's one-time id.
  async function post(url, fields, signal, headers = {}) {
    const body = new URLSearchParams(fields.filter(([name]) => name !== "form-id"));
    const reply = await fetch(url, { method: "POST", body, signal, headers, redirect: "error" });
    if (!reply.ok) throw new Error(reply.statusText);
    return reply;
  }

  // New content for a box, with its open sections, its focus and the text in the focused input as they were.
  function replace(box, html) {
    const open = [...box.querySelectorAll("details[open][id]")].map((details) => details.id);
    const focused = box.contains(document.activeElement) ? document.activeElement : null;
    box.innerHTML = html;
    for (const id of open) document.getElementById(id)?.setAttribute("open", "");
    const again = focused && document.getElementById(focused.id);
    if (box === preview && again && "selectionStart" in again && "value" in again && "value" in focused) again.value = focused.value;
    again?.focus({ preventScroll: true });
    if (focused && "selectionStart" in focused && typeof focused.selectionStart === "number") {
      /** @type {HTMLInputElement} */ (again)?.setSelectionRange?.(focused.selectionStart, focused.selectionStart);
    }
  }

  function markFaults(errors) {
    for (const old of form.querySelectorAll(".errorlist, #unsaved")) old.remove();
    for (const old of form.querySelectorAll(".faulty")) old.classList.remove("faulty");
    for (const old of form.querySelectorAll("[aria-invalid]")) old.removeAttribute("aria-invalid");
    for (const [name, messages] of Object.entries(errors)) {
      const input = form.querySelector(`.field [name="${CSS.escape(name)}"]`);
      if (!input) continue;
      const list = Object.assign(document.createElement("ul"), { className: "errorlist" });
      list.append(...messages.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
      (input.closest(".numbered") ?? input).after(list);
      input.setAttribute("aria-invalid", "true");
      input.closest(".field").classList.add("faulty");
      input.closest("details")?.setAttribute("open", "");
    }
  }

  // Beside the file's box. The lines that are faulty stay marked until the next preview names others.
  function numberLines(faulty) {
    const numbers = document.getElementById("line-numbers");
    if (!numbers) return;
    if (faulty) numbers.dataset.faulty = faulty.join(" ");
    const marked = numbers.dataset.faulty.split(" ");
    const lines = form.source.value.split("\n").map((_, index) => String(index + 1));
    numbers.replaceChildren(...lines.map((line) => Object.assign(document.createElement(marked.includes(line) ? "mark" : "span"), { textContent: line })));
    numbers.scrollTop = form.source.scrollTop;
  }

  async function showPreview(marksFaults = true) {
    clearTimeout(timer);
    latest?.abort();
    latest = new AbortController();
    const { signal } = latest;
    preview.setAttribute("aria-busy", "true");
    try {
      const reply = await post(form.dataset.preview, [...new FormData(form), ...new FormData(preview)], signal, tab);
      const { html, errors, lines } = await reply.json();
      replace(preview, html);
      window.typesetMaths(preview);
      if (marksFaults) markFaults(errors);
      numberLines(lines);
    } catch {
      if (signal.aborted) return;
      preview.textContent = "The preview couldn't be loaded. Check that you are online, and signed in (in another tab).";
    }
    preview.removeAttribute("aria-busy");
  }

  async function reshape(button) {
    const fields = () => [...new FormData(form), ["button", button]];
    try {
      let sent, page;
      do {
        sent = fields();
        page = await (await post(location.href, sent)).text();
      } while (String(sent) !== String(fields())); // more was typed meanwhile
      replace(form, new DOMParser().parseFromString(page, "text/html").getElementById("question").innerHTML);
      form.dataset.guard = "changed";
      numberLines();
    } finally {
      showPreview();
    }
  }

  // One at a time, since each works on the form that the last one left.
  let shaping = Promise.resolve();
  const queue = (button) => (shaping = shaping.catch(() => {}).then(() => reshape(button)));

  form.addEventListener("input", ({ target }) => {
    clearTimeout(timer);
    numberLines();
    if (target instanceof HTMLElement && "reshape" in target.dataset) queue("");
    else timer = setTimeout(showPreview, 500);
  });
  form.addEventListener(
    "scroll",
    () => document.getElementById("line-numbers")?.scrollTo(0, form.source.scrollTop),
    true,
  );
  // A rule's lines, and the rate of a line search, are offered as a table's columns.
  form.addEventListener("change", (event) => {
    const { name, value } = /** @type {HTMLInputElement} */ (event.target);
    const addsColumns = name.endsWith("optimizer.rule") || (name.endsWith("optimizer.lr") && /exact|backtrack/i.test(value));
    if (addsColumns && form.querySelector('[name$=".columns"]')) queue("");
  });
  form.addEventListener(
    "submit",
    (event) => {
      const button = event.submitter?.getAttribute("value") ?? "";
      if (button === "save" || button === "copy") return;
      event.preventDefault();
      queue(button);
    },
    true,
  );
  preview.addEventListener("submit", (event) => {
    event.preventDefault();
    showPreview();
  });
  preview.addEventListener("click", ({ target }) => {
    if (target.id !== "other-numbers") return;
    for (const input of preview.querySelectorAll("[name^='trial.']")) input.setAttribute("disabled", "");
    preview.sample.value++;
    showPreview();
  });

  numberLines();
  showPreview(false);
  form.querySelector(".faulty")?.scrollIntoView({ block: "center" });
})();
