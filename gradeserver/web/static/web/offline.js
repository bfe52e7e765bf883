// A form that is sent offline would replace the page with the browser's own error, so the server is tried first.

const WAIT_MILLISECONDS = 20000;

const notice = Object.assign(document.createElement("p"), {
  id: "offline",
  className: "notice warning",
  role: "alert",
  textContent: "The server can't be reached, so nothing was sent. Check your connection and try again.",
});
let isChecked = false;

/** Asks for this script, since that needs neither a sign-in nor the database. */
function isReachable() {
  const reply = fetch(import.meta.url, { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(WAIT_MILLISECONDS) });
  return reply.then(() => true, () => false);
}

/** If it isn't, a notice beside the button says so. `isReady` sends whatever must arrive first. */
export async function isOnline(button, isReady = async () => true) {
  notice.remove();
  if ((await isReady()) && (await isReachable())) return true;
  (button.closest(".buttons, .rows, .navigator") ?? button).before(notice);
  notice.scrollIntoView({ block: "nearest" });
  return false;
}

export async function submitIfOnline(event, isReady) {
  if (isChecked || event.defaultPrevented) return;
  event.preventDefault();
  const { target: form, submitter } = event;
  if (!(await isOnline(submitter ?? form, isReady))) return;
  isChecked = true;
  form.requestSubmit(submitter);
  isChecked = false;
}

document.querySelector("main").addEventListener("submit", submitIfOnline);
addEventListener("online", () => notice.remove());
