// The open document's marks, listed under it and ready for a verdict.

import { byId, element, redraw, shortened } from "./dom.js";
import { inTurn } from "./turns.js";

const LISTED = 60;
const WORDS = { guess: "guessed", wanted: "accepted", unwanted: "rejected" };

let revealed = null;

export function showMarks(desk) {
  const { sheet } = desk;
  const at = sheet.marks.indexOf(sheet.current);
  const first = Math.max(at, 0) - (Math.max(at, 0) % LISTED);
  const listed = sheet.marks.slice(first, first + LISTED);
  const more = (count, word, target) =>
    count > 0 &&
    element(
      "li",
      {},
      element("button", { onclick: () => desk.turnTo(sheet.marks[target]) }, `${count} ${word}`),
    );
  const state = listed.map((mark) => [mark.key, mark.verdict, mark.shownAt, desk.session.hueOf(mark.field)]);
  redraw(byId("marks"), [sheet.number, at, sheet.marks.length, state], () => [
    more(first, "earlier", first - 1),
    listed.map((mark) => chip(desk, sheet, mark)),
    more(sheet.marks.length - first - LISTED, "more", first + LISTED),
  ]);
  if (revealed !== sheet.current)
    byId("marks")
      .querySelector("[aria-current=true]")
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  revealed = sheet.current;
}

function chip(desk, sheet, mark) {
  const title = `${mark.field}, ${WORDS[mark.verdict]}: ${shortened(mark.value, 500)}`;
  return element(
    `li.chip.${mark.verdict}`,
    { hue: desk.session.hueOf(mark.field), "aria-current": mark === sheet.current },
    element(
      "button.place",
      { title, "aria-label": title, "data-key": mark.key, onclick: () => desk.turnTo(mark) },
      element("small", {}, mark.field),
      element("code", {}, shortened(mark.value, 36)),
    ),
    verdictButtons(desk, sheet, mark),
  );
}

/** Pressing the verdict that a mark already has takes it back, but a double click is one press. */
export function verdictButtons(desk, sheet, mark) {
  const button = (verdict, word, sign) => {
    const isGiven = mark.verdict === verdict;
    const properties = {
      title: word,
      "aria-label": `${word} ${shortened(mark.value, 80)}`,
      "aria-pressed": isGiven,
      "data-key": word + mark.key,
      onclick: inTurn(({ detail }) => detail > 1 || desk.judge(sheet, mark, isGiven ? null : verdict)),
    };
    return element(`button.icon.${word.toLowerCase()}`, properties, sign);
  };
  return [button("wanted", "Accept", "✓"), button("unwanted", "Reject", "✕")];
}
