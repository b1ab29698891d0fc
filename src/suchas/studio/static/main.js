// Wires the panels to the session, and the buttons and keys to what they do.

import { get } from "./api.js";
import { Desk } from "./desk.js";
import { byId, toast } from "./dom.js";
import { Fields } from "./fields.js";
import { wireFinder } from "./finder.js";
import { showGuidance, showStatus } from "./guidance.js";
import { LinesStage } from "./lines-stage.js";
import { Listing } from "./listing.js";
import { showMarks } from "./marks.js";
import { Naming } from "./naming.js";
import { Pointer } from "./pointer.js";
import { showQuestions } from "./questions.js";
import { Results } from "./results.js";
import { Scope } from "./scope.js";
import { Session } from "./session.js";
import { SingleStage } from "./single-stage.js";
import { inTurn } from "./turns.js";

const LOOKS = ["page", "plain", "source"];

const session = new Session(await get("about"));
const { format, has_lines: hasLines, documents } = session.about;
const scope = new Scope(session, inTurn(filter));
const desk = new Desk(session);
const naming = new Naming(desk);
const pointer = new Pointer(desk, naming, inTurn(press));
const fields = new Fields(session, scope);
const results = new Results(session, scope, inTurn(openValue));
const listing = !hasLines && new Listing(session, scope, inTurn(open));
const asking = { onOpen: inTurn(openQuestion), onAnswer: inTurn(answer) };
const visited = new Set();

function onDrawn() {
  desk.refresh();
  desk.draw();
}

function onFrame(page) {
  pointer.listen(page);
  page.addEventListener("keydown", onKey);
}

function show() {
  showStatus(session);
  if (session.outage || !desk.sheet) return;
  const { number } = desk.sheet;
  scope.show();
  fields.show();
  showGuidance(desk);
  showMarks(desk);
  showQuestions(session, number, asking);
  results.show(number);
  if (listing) listing.show(number);
}

async function open(number, { isNew = true } = {}) {
  if (number === undefined) return;
  if (scope.indexOf(number) < 0) await rescope(null);
  if (isNew && number !== desk.sheet?.number) history.pushState(null, "", `#${number + 1}`);
  visited.add(number);
  pointer.hide();
  if (!hasLines) naming.close();
  await desk.open(number);
}

function openFromAddress() {
  const number = Math.trunc(location.hash.slice(1)) - 1;
  return open(number >= 0 && number < documents ? number : 0, { isNew: false });
}

async function press(sheet, mark) {
  if (sheet !== desk.sheet) await open(sheet.number);
  if (mark) desk.turnTo(mark);
}

async function openValue(number, { field, value } = {}) {
  results.enlarge(false);
  if (number !== desk.sheet.number) await open(number);
  const mark = desk.sheet.marks.find((one) => one.field === field && one.value === value);
  if (mark) desk.turnTo(mark);
}

async function openQuestion({ document, number }) {
  const readings = await get(`questions/${number}`);
  await openValue(document);
  desk.point(readings.flat());
}

async function answer({ document, number }, chosen) {
  const readings = await get(`questions/${number}`);
  if (document === desk.sheet.number) await desk.answer(readings[chosen], readings[1 - chosen]);
}

async function rescope(chosen) {
  await scope.choose(chosen);
  await desk.stage.rescope();
}

async function filter(chosen) {
  await rescope(chosen);
  await open(chosen ? scope.numberAt(0) : desk.sheet.number);
  if (chosen?.kind === "value")
    await openValue(desk.sheet.number, { field: chosen.field, value: chosen.text });
}

const neighbour = (step) => scope.numberAt(scope.indexOf(desk.sheet.number) + step);

/** A question that this tab has not looked at, or else the next document. */
async function openNext(asks = true) {
  const question =
    asks && session.state.questions.find(({ document }) => document !== null && !visited.has(document));
  if (question) await openQuestion(question);
  else if (neighbour(1) === undefined) toast(`That was the last ${session.noun}.`);
  else await open(neighbour(1));
}

async function finish(time) {
  if (desk.sheet.progress === "done") return desk.reopen(time);
  if (session.names.length === 0 || desk.sheet.isCut) return;
  await desk.finish(time, () => openNext(!hasLines && !scope.filter));
}

async function undo() {
  if (!session.state.can_undo) return;
  const { document, label } = await session.change("undo");
  if (document !== null && document !== desk.sheet.number) await open(document);
  await desk.refresh();
  if (!label) return;
  desk.sheet.returnTo(label);
  desk.draw();
  desk.revealCurrent();
}

async function changeLook(look = LOOKS[(LOOKS.indexOf(desk.stage.look) + 1) % LOOKS.length]) {
  if (format !== "html") return;
  desk.stage.look = look;
  await open(desk.sheet.number);
}

function step(count) {
  desk.sheet.step(count);
  desk.turnTo(desk.sheet.current);
}

/** A verdict on a document that is out of sight only brings it back. */
const onceSeen = (action) =>
  inTurn(async (time) => {
    const [box, sight] = [desk.sheet.view?.root, byId("stage")].map((one) => one?.getBoundingClientRect());
    const isScrolledAway = hasLines && box && (box.bottom <= sight.top || box.top >= sight.bottom);
    if (!isScrolledAway && !results.isLarge) return action(time);
    results.enlarge(false);
    if (isScrolledAway) await open(desk.sheet.number);
    toast(`Keys act on this ${session.noun}. Look at it, then press again.`);
  });

// These change labels, so a key that is held down counts once. Each is told when it was pressed.
const VERDICTS = {
  a: onceSeen((time) => desk.judgeCurrent("wanted", time)),
  x: onceSeen((time) => desk.judgeCurrent("unwanted", time)),
  backspace: onceSeen((time) => desk.judgeCurrent(null, time)),
  delete: onceSeen((time) => desk.judgeCurrent(null, time)),
  d: onceSeen(finish),
  u: inTurn(undo),
};
const MOVES = {
  j: inTurn(() => step(1)),
  k: inTurn(() => step(-1)),
  n: inTurn(() => openNext()),
  s: inTurn(() => changeLook()),
  arrowleft: inTurn(() => open(neighbour(-1))),
  arrowright: inTurn(() => open(neighbour(1))),
  escape: inTurn(() => scope.filter && filter(null)),
  t: () => results.enlarge(),
  f: () => byId("search").select(),
  "/": () => byId("find").select(),
  "?": () => byId("keys").togglePopover(),
};
if (hasLines) Object.assign(MOVES, { arrowup: MOVES.arrowleft, arrowdown: MOVES.arrowright });

function onKey(event) {
  const typed = event.key.toLowerCase();
  if (event.target.ownerDocument === document && event.target.matches("input, textarea, select, #naming *")) {
    if (typed === "escape") event.target.blur();
    return;
  }
  const isCommand = event.ctrlKey || event.metaKey;
  const key = isCommand ? typed === "z" && !event.shiftKey && "u" : !event.altKey && typed;
  if (!(key in VERDICTS || key in MOVES) || (key === "escape" && document.querySelector(":popover-open")))
    return;
  event.preventDefault();
  // A frame has a clock of its own.
  const time = event.timeStamp + event.view.performance.timeOrigin - performance.timeOrigin;
  if (key in MOVES) MOVES[key]();
  else if (!event.repeat) VERDICTS[key](time);
}

desk.stage = hasLines ? new LinesStage(scope, onDrawn) : new SingleStage(format, onDrawn, onFrame);
desk.onChange = show;
session.onChange = () => {
  desk.refresh();
  show();
};
wireFinder(desk, naming);
addEventListener("keydown", onKey);
addEventListener("popstate", inTurn(openFromAddress));
addEventListener("unhandledrejection", (event) => toast(event.reason.message));
byId("undo").onclick = VERDICTS.u;
byId("skip").onclick = MOVES.n;
byId("done").onclick = ({ detail, timeStamp }) => {
  // With the focus, it would repeat for as long as Enter is held.
  byId("done").blur();
  if (detail < 2) VERDICTS.d(timeStamp);
};
for (const button of byId("looks").children) button.onclick = inTurn(() => changeLook(button.value));
byId("searcher").onsubmit = (event) => {
  event.preventDefault();
  const text = byId("search").value.trim();
  byId("search").blur();
  scope.onFilter(text ? { kind: "search", text } : null);
};

Object.assign(document.body.dataset, { format, stage: hasLines ? "lines" : "single" });
byId("search").placeholder = `Search all ${session.noun}s`;
inTurn(async () => {
  session.state = await get("state");
  session.follow();
  await desk.stage.rescope();
  await openFromAddress();
})();
