// An assignment's list of questions, and the page that hands it in.
import { refresh, watchPending } from "./live.js";
import { submitIfOnline } from "./offline.js";
import { sendKept } from "./outbox.js";

async function catchUp() {
  const replies = await sendKept();
  if (replies.some((reply) => reply.answers)) await refresh();
  const notice = document.getElementById("unsent");
  notice.hidden = !replies.some((reply) => reply.refusal || reply.superseded?.length);
  notice.textContent = "Something typed on this device reached the server too late to count. Its question shows what it was.";
}

// Handing in ends saving, so whatever this browser still holds goes first.
const isAllSent = async () => !(await sendKept()).some((reply) => reply.lapsed === "network");
document.getElementById("hand-in")?.addEventListener("submit", (event) => submitIfOnline(event, isAllSent));

catchUp();
watchPending();
