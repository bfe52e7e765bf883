// An assignment's list of questions, and the page that hands it in.
import { refresh, watchPending } from "./live.js";
import { submitIfOnline } from "./offline.js";
import { kept, sendKept } from "./outbox.js";

async function catchUp() {
  const replies = await sendKept();
  if (replies.some((reply) => reply.answers)) await refresh();
  // A question's page may have had the refusal, just before the clock sent the student here.
  const refused = kept().filter((copy) => copy.refused);
  const links = [...document.querySelectorAll("#attempt .rows a")];
  const missed = links.filter((link) => refused.some((copy) => copy.url.startsWith(link.getAttribute("href"))));
  const notice = document.getElementById("unsent");
  notice.hidden = !missed.length && !replies.some((reply) => reply.final || reply.superseded?.length);
  notice.replaceChildren(
    "Something typed on this device reached the server too late to count. Its question shows what it was.",
    ...missed.flatMap((link) => [document.createElement("br"), link.cloneNode(true)]),
  );
}

// Handing in ends saving, so whatever this browser still holds goes first.
const isAllSent = async () => !(await sendKept()).some((reply) => reply.lapsed === "network");
document.getElementById("hand-in")?.addEventListener("submit", (event) => submitIfOnline(event, isAllSent));

catchUp();
watchPending();
