// Moves the playground's controls. Every run is computed and drawn by the server.
import { pause, refresh } from "./live.js";

const STEP_MILLISECONDS = 220;

const controls = /** @type {HTMLFormElement} */ (document.getElementById("controls"));
const runs = document.getElementById("runs");
const play = document.getElementById("play");
const steps = controls.querySelector("input[name=steps]");
const optimizers = [...controls.querySelectorAll("input[name=optimizer]")];
const starts = controls.dataset.weights.split(" ").map((name) => controls.elements[name]);

let drawing = null;
let playing = null;

const address = () => `?${new URLSearchParams([...new FormData(controls)].map(([name, value]) => [name, String(value)]))}`;

/** However fast a slider moves, one request is under way at a time, and the last is for where it stopped. */
async function catchUp() {
  for (let drawn; drawn !== address(); ) {
    drawn = address();
    document.getElementById("trouble").hidden = await refresh(drawn);
  }
  drawing = null;
}

/** Ticking one too many would replace every picture with an error. */
function limitOptimizers() {
  const ticked = optimizers.filter((box) => box.checked).length;
  for (const box of optimizers) box.disabled = !box.checked && ticked >= Number(box.dataset.most);
}

function redraw() {
  limitOptimizers();
  for (const slider of controls.querySelectorAll("input[type=range]")) {
    document.getElementById(`${slider.name}-value`).textContent = slider.value;
  }
  drawing ??= catchUp();
  return drawing;
}

function stop() {
  playing = null;
  play.textContent = "Play";
}

play.addEventListener("click", async () => {
  if (playing) return stop();
  const turn = Symbol();
  playing = turn;
  play.textContent = "Pause";
  if (steps.value === steps.max) steps.value = "0";
  while (playing === turn) {
    steps.stepUp();
    if (steps.value === steps.max) stop();
    await Promise.all([redraw(), pause(STEP_MILLISECONDS)]);
  }
});
document.getElementById("step").addEventListener("click", () => {
  stop();
  steps.stepUp();
  redraw();
});
document.getElementById("rewind").addEventListener("click", () => {
  stop();
  steps.value = "0";
  redraw();
});
controls.addEventListener("input", redraw);
controls.addEventListener("change", () => history.replaceState(null, "", address()));

// The picture is replaced as it is dragged on, so its container holds the pointer.
runs.addEventListener("pointerdown", (down) => {
  const ground = down.target.closest(".picture")?.querySelector(".ground");
  if (!ground) return;
  const { left, bottom, width, height } = ground.getBoundingClientRect();
  const moveStart = ({ clientX, clientY }) => {
    const shares = [(clientX - left) / width, (bottom - clientY) / height];
    for (const [axis, start] of starts.entries()) start.value = Number(start.min) + shares[axis] * (start.max - start.min);
    redraw();
  };
  runs.setPointerCapture(down.pointerId);
  runs.onpointermove = runs.onpointerup = moveStart;
  runs.onlostpointercapture = () => (runs.onpointermove = runs.onpointerup = null);
  if (down.pointerType === "mouse") moveStart(down); // a finger may yet turn out to be scrolling
});

limitOptimizers();
for (const element of document.querySelectorAll(".scripted")) element.hidden = false;
