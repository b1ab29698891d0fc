// What the studio says of itself and of the open document.

import { byId, counted, drawName, redraw } from "./dom.js";

const PROGRESS = { done: "finished", started: "partly labelled" };

export function showStatus({ state, about, outage }) {
  const { activity, labels } = state;
  const saved = labels ? `${counted(labels, "label")} saved in` : "Labels go to";
  const counting = `Counting… ${Math.floor((100 * state.counted) / about.documents)}%`;
  const busy = labels && { learning: "Learning…", counting }[activity];
  byId("status").textContent = outage ?? (busy || `${saved} ${about.labels_file}`);
  byId("status").dataset.activity = outage ? "gone" : activity;
  byId("undo").disabled = !state.can_undo;
}

export function showGuidance(desk) {
  const { sheet, session } = desk;
  const { progress, guesses } = sheet;
  const isDone = progress === "done";
  const pick = session.about.format === "text" ? "Select a value" : "Click or select a value";
  redraw(byId("name"), sheet.name, () => [drawName(sheet.name)]);
  Object.assign(byId("progress"), { className: `tag ${progress}`, textContent: PROGRESS[progress] ?? "" });
  byId("first-step").textContent = `${pick} that you want.`;
  byId("hint").textContent = hintFor(desk, pick);
  // Only a document that is shown with all its guesses can be called complete.
  byId("done").disabled = !isDone && (session.names.length === 0 || sheet.isCut || desk.unlearned.length > 0);
  byId("done").firstChild.data = isDone
    ? "Reopen"
    : guesses.length && !sheet.isCut
      ? `Accept ${guesses.length} and finish`
      : "Finish";
  byId("done").classList.toggle("primary", !isDone);
}

function hintFor({ sheet, session, unlearned }, pick) {
  if (session.names.length === 0) return `${pick} that you want, to begin.`;
  if (sheet.progress === "done") return "What is not marked here counts as not wanted.";
  if (unlearned.length) return session.state.problem ? "There is no rule." : "Learning the rule…";
  if (sheet.isCut)
    return sheet.view ? "Only the first guesses are marked here. The results have them all." : "";
  if (sheet.guesses.length) return "Accept (A) or reject (X) each dashed guess.";
  return `${pick} that is missing, or finish if none is.`;
}
