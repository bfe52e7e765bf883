// Practice at one slip. Nothing is saved or read as it is typed, so an edit only clears what was said of the old text.
import { clearReadings, dropStaleRefusal, followFocus, showState } from "./boxes.js";
import "./symbol_keys.js";

const area = document.querySelector(".answer");
area.addEventListener("focusin", followFocus);
area.addEventListener("input", (event) => {
  clearReadings([/** @type {HTMLInputElement} */ (event.target).name]);
  dropStaleRefusal();
});
showState();
