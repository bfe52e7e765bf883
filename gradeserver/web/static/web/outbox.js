// Typed text stays in this browser until the server has it, through a lost network, a lapsed login or a closed tab.
import { ask } from "./live.js";

const PREFIX = "gradeserver.unsent.";
const MINE = `${PREFIX}${document.querySelector("[data-user]").dataset.user}.`;
const KEPT_MILLISECONDS = 14 * 24 * 3600 * 1000;
const TOKEN = "csrfmiddlewaretoken";
const TOO_LARGE = { refusal: "That is too much text.", final: true };

// A browser may refuse storage, above all inside an LMS's frame. Saving to the server works all the same.
function withStorage(use, otherwise) {
  try {
    return use(localStorage);
  } catch {
    return otherwise;
  }
}

/** A copy is `{answers, typedAt}`, kept under the address that saves it. Returns whether it could be kept. */
export const keep = (url, copy) => withStorage((storage) => !storage.setItem(MINE + url, JSON.stringify(copy)), false);
export const kept = (url) => withStorage((storage) => JSON.parse(storage.getItem(MINE + url)), null);

/** Leaves it if more has been typed since. */
export function forget(url, copy) {
  if (kept(url)?.typedAt === copy.typedAt) withStorage((storage) => storage.removeItem(MINE + url));
}

/** Signing in again changes the form's token, so a refusal is tried once more with the newest. */
export async function post(url, fields, options = {}) {
  const send = () => {
    const body = new URLSearchParams({ ...fields, [TOKEN]: document.querySelector(`[name=${TOKEN}]`).value });
    return fetch(url, { method: "POST", body, ...options });
  };
  const response = await send();
  const html = response.status === 403 && (await ask(location.pathname));
  if (!html) return response;
  const token = new DOMParser().parseFromString(html, "text/html").querySelector(`[name=${TOKEN}]`).value;
  document.querySelectorAll(`[name=${TOKEN}]`).forEach((input) => (input.value = token));
  return send();
}

/** The server's reply: `readings`, `superseded` or `refusal`. Or else `lapsed`: "network" or "login". */
export async function save(url, copy, options = {}) {
  const age = Math.max(0, (Date.now() - copy.typedAt) / 1000);
  let reply;
  try {
    const signal = AbortSignal.timeout(20000);
    const response = await post(url, { ...copy.answers, "form-age": age }, { redirect: "manual", signal, ...options });
    if (response.type === "opaqueredirect" || [403, 404].includes(response.status)) return { lapsed: "login" };
    reply = [400, 413].includes(response.status) ? TOO_LARGE : await response.json();
  } catch {
    return { lapsed: "network" };
  }
  if (reply.readings || reply.superseded) forget(url, copy);
  else if (reply.final && kept(url)) keep(url, { ...kept(url), refused: true });
  return reply;
}

/** Sends what earlier pages left behind, and returns the replies. */
export async function sendKept(except) {
  const replies = [];
  for (const key of withStorage((storage) => Object.keys(storage), []).filter((key) => key.startsWith(PREFIX))) {
    const copy = withStorage((storage) => JSON.parse(storage.getItem(key)), null);
    if (!(Date.now() - copy?.typedAt < KEPT_MILLISECONDS)) localStorage.removeItem(key);
    else if (key.startsWith(MINE) && key !== MINE + except && !copy.refused) {
      replies.push(await save(key.slice(MINE.length), copy));
    }
  }
  return replies;
}
