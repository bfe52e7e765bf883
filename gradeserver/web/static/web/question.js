// The question page: saves as the student types, and submits without reloading. The form works without it.
import { answers, clearReadings, dropStaleRefusal, fill, followFocus, inWords, moveOnEnter, showReadings, showState } from "./boxes.js";
import { moveOnArrow, spreadPasted, spreadTyped } from "./grids.js";
import { refresh, update, watchPending } from "./live.js";
import { isOnline } from "./offline.js";
import { editFields, forget, keep, kept, post, save, sendKept } from "./outbox.js";
import "./symbol_keys.js";
import { secondsLeft } from "./timer.js";

const SAVE_AFTER = 500;
const SAVE_WITHIN = 3000; // however steadily the student types
const LAST_SECONDS = 5; // now every key is saved at once
const MOST_KEEPALIVE = 20000; // browsers refuse more than 64 kB from a page that is closing
const NO_RECEIPT = "Submit again, as no receipt came back";

const area = document.getElementById("answer");
const { url: pageUrl, draft: draftUrl } = area.dataset;
const isAnswerable = () => area.dataset.live === "True";
const tab = area.querySelector("input[name=form-key]").value;
const shownIn = (page) => JSON.parse(page.querySelector("[name=form-shown]").value);
const pick = (texts, wanted) => Object.fromEntries(Object.entries(texts).filter(([name]) => wanted(name)));

let shown = shownIn(area); // the server's text, as this tab last knew it
let unsaved = kept().filter((copy) => copy.url === draftUrl); // what the server has yet to take; this tab's is last
let isKept = true;
let edits = 0;
let waiting = null;
let waitingSince = 0;
let failures = 0;
let queue = Promise.resolve(null);
let submitting = false;
let receiptMissing = false;

/** One request at a time, so that an older text never lands after a newer one. */
const inTurn = (work) => (queue = queue.then(work, work));

function say(id, ...content) {
  const element = document.getElementById(id);
  if (!element) return;
  element.replaceChildren(...content);
  element.hidden = !content.length;
}

function sayLapsed(cause, what) {
  const safe = isKept ? "What you typed is kept on this device." : "Keep this page open, so that what you typed is kept.";
  say("saved", "Not saved yet");
  if (cause === "network") return say("unsent", `${what}: the server can't be reached. ${safe}`);
  const link = Object.assign(document.createElement("a"), { href: pageUrl, target: "_blank", textContent: "Sign in in a new tab" });
  say("unsent", `${what}: you have been signed out. ${safe} `, link, ", then come back here.");
}

function showStage({ name, words }) {
  const stop = document.querySelector(".navigator [aria-current]");
  if (stop) Object.assign(stop, { className: name, ariaLabel: `Question ${stop.textContent}, ${words}` });
}

const isUnsaved = (name) => unsaved.some((copy) => name in copy.answers);

/** Brings in what other tabs have saved, except to boxes that this one is still saving or has just sent. */
function catchUp(stored, sent) {
  fill(pick(stored, (name) => stored[name] !== shown[name] && !isUnsaved(name) && !(name in sent)));
  shown = stored;
}

function showSaved(reply, sent) {
  // A box that hasn't changed keeps its note, which may say why a paste didn't fit.
  const readings = pick(reply.readings, (name) => !isUnsaved(name) && (name in sent || reply.answers[name] !== shown[name]));
  catchUp(reply.answers, sent);
  showReadings(readings);
  if (Object.keys(sent).length) dropStaleRefusal();
  showStage(reply.stage);
}

function fetchOtherTabs() {
  inTurn(async () => {
    if (unsaved.length || !isAnswerable()) return;
    const reply = await save({ url: draftUrl, number: 0, answers: {} });
    if (reply.answers) showSaved(reply, {});
  });
}

function saveIn(milliseconds) {
  clearTimeout(waiting);
  waiting = setTimeout(saveNow, milliseconds);
}

function saveNow(options) {
  clearTimeout(waiting);
  waitingSince = 0;
  return inTurn(async () => {
    let reply = {};
    let lost = {};
    for (const copy of unsaved) {
      reply = await save(copy, options);
      if (reply.lapsed) {
        clearReadings(Object.keys(copy.answers)); // they are of older text
        dropStaleRefusal();
        sayLapsed(reply.lapsed, receiptMissing ? NO_RECEIPT : "Not saved yet");
        saveIn(Math.min(1000 * 2 ** failures++, 10000, Math.max(secondsLeft() * 500, 500)));
        return reply;
      }
      failures = 0;
      if (reply.refusal) {
        say("unsent", `Not saved. ${reply.refusal}`);
        say("saved", "Not saved");
        return reply;
      }
      unsaved = unsaved.filter((each) => each !== copy);
      forget(copy);
      const superseded = (name) => reply.superseded.includes(name) && !isUnsaved(name);
      lost = { ...lost, ...pick(copy.answers, superseded) };
      fill(pick(reply.answers, superseded));
      showSaved(reply, copy.answers);
      if (inWords(lost)) say("unsent", `Newer text from another tab or device was kept, in place of this. ${inWords(lost)}`);
      else if (receiptMissing) say("unsent", "Your text is saved as a draft, but no receipt came back, so submit again.");
      else say("unsent");
      const asDraft = reply.stage.name === "submitted" ? "Same as your last try" : "Draft saved, not submitted";
      if (!unsaved.length) say("saved", document.getElementById("submit") ? asDraft : "Saved");
    }
    return reply;
  });
}

function noteEdit({ target }) {
  const name = target.closest("[data-field]").dataset.field;
  const earlier = unsaved.find((copy) => copy.tab === tab)?.answers ?? {};
  const changed = (each) => each === name || each in earlier;
  const copy = { url: draftUrl, tab, number: ++edits, typedAt: Date.now() };
  Object.assign(copy, { answers: pick(answers(), changed), shown: pick(shown, changed) });
  unsaved = [...unsaved.filter((each) => each.tab !== tab), copy];
  isKept = keep(copy);
  showState();
  say("saved", "Saving…");
  waitingSince ||= Date.now();
  saveIn(secondsLeft() < LAST_SECONDS ? 0 : Math.min(SAVE_AFTER, waitingSince + SAVE_WITHIN - Date.now()));
}

async function submit() {
  // The number changes only with the text, so a second click is the same submission however late it comes.
  const fields = { ...answers(), ...editFields({ tab, number: edits }, pick(shown, (name) => !isUnsaved(name))) };
  const copies = unsaved;
  clearTimeout(waiting);
  say("saved", "Sending…");
  await inTurn(async () => {
    const response = await post(pageUrl, fields, { signal: AbortSignal.timeout(60000) }).catch(() => null);
    const html = (await response?.text().catch(() => "")) ?? "";
    const page = new DOMParser().parseFromString(html, "text/html");
    // The sign-in page is a 200 too, so only the question's own page shows that the server has the text.
    const isTaken = response?.ok && page.getElementById("answers");
    receiptMissing = !isTaken && !(html && response.status === 409);
    if (receiptMissing) {
      saveIn(1000);
      const isSignedOut = [403, 404].includes(response?.status) || page.querySelector("[type=password]");
      return sayLapsed(isSignedOut ? "login" : "network", NO_RECEIPT);
    }
    unsaved = unsaved.filter((copy) => !copies.includes(copy));
    if (isTaken) {
      copies.forEach(forget);
      catchUp(shownIn(page), Object.assign({}, ...copies.map((copy) => copy.answers)));
    }
    say("unsent");
    say("saved");
    update(html);
    if (!html.includes('id="outcome"')) say("unsent", "This question can't be answered just now. Reload the page to see why.");
    document.getElementById("outcome").scrollIntoView({ block: "nearest" });
  });
}

area.addEventListener("input", noteEdit);
area.addEventListener("focusin", followFocus);
area.addEventListener("keydown", moveOnEnter);
area.addEventListener("keydown", moveOnArrow);
area.addEventListener("paste", spreadPasted);
area.addEventListener("change", spreadTyped);
area.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (event.submitter?.getAttribute("name") === "form-go") {
    const { submitter } = event;
    if (!(await saveNow()).lapsed && (await isOnline(submitter))) location.assign(submitter.getAttribute("value"));
  } else if (!submitting && isAnswerable()) {
    submitting = true;
    await submit().finally(() => (submitting = false));
  }
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a#show-solution");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!(await refresh(link.href))) return location.assign(link.href);
  document.getElementById("solution")?.focus();
});
document.addEventListener("updated", () => {
  showState();
  watchPending();
});
document.addEventListener("visibilitychange", () => {
  if (unsaved.length) saveNow({ keepalive: JSON.stringify(unsaved).length < MOST_KEEPALIVE });
});
addEventListener("focus", fetchOtherTabs);
addEventListener("online", () => saveNow());
addEventListener("beforeunload", (event) => unsaved.length && !isKept && event.preventDefault());

const left = Object.assign({}, ...unsaved.map((copy) => copy.answers));
if (isAnswerable()) {
  fill(left);
  saveNow();
} else {
  showState();
  if (inWords(left)) say("unsent", `This was typed on this device, but didn't reach the server in time to count. ${inWords(left)}`);
  else unsaved.forEach(forget); // the server had it after all
  unsaved = [];
}
sendKept(draftUrl);
watchPending();
