// Shows the server's clock. Nothing here ends an attempt or decides what was in time.
import { ask } from "./live.js";

const WARNINGS = [0, 60, 300];
const ASK_EVERY_SECONDS = 120;

const timer = document.getElementById("timer");
let endsAt = timer ? Date.now() + Number(timer.dataset.seconds) * 1000 : Infinity;
let askedAt = Date.now();
let warned = Infinity;

export const secondsLeft = () => Math.max(0, (endsAt - Date.now()) / 1000);

/** A teacher may have given more time, and this device's clock may have jumped. */
async function askServer() {
  askedAt = Date.now();
  const reply = await ask(timer.dataset.status);
  if (!reply) return;
  const seconds = JSON.parse(reply).secondsLeft;
  if (seconds === 0 && timer.dataset.after) location.assign(timer.dataset.after);
  endsAt = seconds === null ? Infinity : Date.now() + seconds * 1000;
  timer.hidden = seconds === null;
}

function tick() {
  const left = Math.ceil(secondsLeft());
  const two = (count) => String(Math.floor(count)).padStart(2, "0");
  const hours = left >= 3600 ? `${Math.floor(left / 3600)}:` : "";
  document.getElementById("time-left").textContent = left ? `${hours}${two((left / 60) % 60)}:${two(left % 60)} left` : "Time is up";
  const warning = WARNINGS.find((seconds) => left <= seconds);
  timer.classList.toggle("ending", warning !== undefined);
  if (warning < warned) {
    warned = warning;
    document.getElementById("time-warning").textContent = warning ? `Less than ${warning / 60} min left.` : "Time is up.";
  }
  if (Math.abs(Date.now() - askedAt) > (left || !timer.dataset.after ? ASK_EVERY_SECONDS : 2) * 1000) askServer();
}

if (timer) {
  tick();
  setInterval(tick, 250);
  document.addEventListener("visibilitychange", () => document.hidden || askServer());
}
