// The documents on the stage, their marks kept current, and the labels that the user gives them.

import { post } from "./api.js";
import { byId, toast } from "./dom.js";
import { paint, reveal } from "./highlights.js";
import { REACTION_MS, overlap } from "./sheet.js";
import { coalesced } from "./turns.js";

const labelOf = ({ field, value, start, xpath }, verdict) => ({ field, value, start, xpath, verdict });

export class Desk {
  /** The open document's. */
  sheet = null;
  stage;
  onChange;
  #finishedAt = -Infinity;

  constructor(session) {
    this.session = session;
  }

  /** The fields that the marks on the screen cannot speak for yet. */
  get unlearned() {
    return this.session.names.filter((name) => !this.sheet.guessed.includes(name));
  }

  async open(number) {
    byId("stage").ariaBusy = true;
    this.#unpoint();
    this.sheet = await this.stage.open(number).finally(() => (byId("stage").ariaBusy = false));
    this.sheet.turnTo(this.sheet.guesses[0]);
    this.refresh();
    this.draw();
    this.revealCurrent();
  }

  /** Fetches the marks of the sheets that lag behind the labels or the rule. */
  refresh = coalesced(async () => {
    const { lesson, rule } = this.session.state;
    const behind = this.stage.sheets.filter((sheet) => sheet.lesson < lesson || sheet.rule < rule);
    if (behind.length === 0) return;
    const markings = await post(
      "markings",
      behind.map((sheet) => sheet.number),
    );
    behind.forEach((sheet, at) => sheet.update(markings[at]));
    this.draw();
  });

  draw() {
    const { sheets } = this.stage;
    const view = sheets.find((sheet) => sheet.view)?.view;
    const stroke = (sheet, mark) => ({ range: sheet.rangeOf(mark), hue: this.session.hueOf(mark.field) });
    const strokes = (isOfLook) =>
      sheets.flatMap((sheet) => sheet.marks.filter(isOfLook).map((mark) => stroke(sheet, mark)));
    for (const look of view ? ["guess", "wanted", "unwanted"] : [])
      paint(
        view,
        look,
        strokes((mark) => mark.verdict === look),
      );
    if (view)
      paint(
        view,
        "current",
        strokes((mark) => mark === this.sheet?.current && mark.verdict !== "unwanted"),
      );
    this.stage.decorate();
    this.onChange();
  }

  revealCurrent() {
    const { view, current } = this.sheet ?? {};
    if (view && current?.extent) reveal(view, current.extent, byId("stage"));
  }

  turnTo(mark) {
    this.sheet.turnTo(mark);
    this.draw();
    this.revealCurrent();
  }

  /** A null verdict takes the label back. */
  async judge(sheet, place, verdict) {
    await this.#change(sheet, [labelOf(place, verdict)]);
    if (verdict) sheet.moveOn(place);
    this.draw();
  }

  /** For a key that was pressed at `time`, and so cannot have meant a value that came later. */
  async judgeCurrent(verdict, time) {
    const { current } = this.sheet;
    if (!current)
      return toast(this.unlearned.length ? "The rule is still being learned." : "No guess is left here.");
    if (time < Math.max(current.shownAt, this.sheet.steadyAt))
      return toast("That guess has only just appeared. Look at it, then press again.");
    await this.judge(this.sheet, current, verdict);
    this.revealCurrent();
  }

  /** Draws the eye to the places that a question is about. */
  point(places) {
    const { view } = this.sheet;
    const extents = places.map((place) => place.extent).filter(Boolean);
    this.sheet.turnTo(places.map((place) => this.sheet.markLike(place)).find(Boolean));
    this.draw();
    if (extents.length) reveal(view, extents[0], byId("stage"));
    paint(
      view,
      "doubted",
      extents.map((extent) => ({ range: view.rangeOf(extent) })),
    );
  }

  /** Takes one of a question's readings. Its values replace those in their way, and the others are rejected. */
  async answer(chosen, other) {
    const rejected = other.filter((place) => !chosen.some((one) => overlap(one.extent, place.extent)));
    const labels = [
      rejected.map((place) => labelOf(place, "unwanted")),
      chosen.map((place) => labelOf(place, "wanted")),
    ];
    await this.#change(this.sheet, labels.flat());
    this.sheet.moveOn();
    this.draw();
  }

  /** Accepts the guesses that the user has seen by `time`, and says that there are no other values. */
  async finish(time, goOn) {
    const { sheet } = this;
    const shownAt = sheet.guesses.reduce((latest, mark) => Math.max(latest, mark.shownAt), sheet.shownAt);
    if (this.unlearned.length)
      throw new Error(`Not finished: there is no rule for ${this.unlearned[0]} yet.`);
    if (time < Math.max(shownAt, this.#finishedAt) + REACTION_MS)
      throw new Error("Not finished: this has only just appeared. Look at it, then press again.");
    const completions = this.session.names.map((field) => ({ field, verdict: "complete" }));
    await this.#change(sheet, [...sheet.guesses.map((mark) => labelOf(mark, "wanted")), ...completions]);
    sheet.moveOn();
    this.draw();
    await goOn();
    this.#finishedAt = performance.now();
  }

  async reopen(time) {
    if (time < Math.max(this.sheet.shownAt, this.#finishedAt) + REACTION_MS) return;
    await this.#change(
      this.sheet,
      this.session.names.map((field) => ({ field, verdict: null })),
    );
    this.draw();
  }

  #unpoint() {
    if (this.sheet?.view) paint(this.sheet.view, "doubted", []);
  }

  #change(sheet, labels) {
    this.#unpoint();
    const use = ({ marking }) => sheet.update(marking);
    return this.session.change(`documents/${sheet.number}/labels`, labels, { rule: sheet.rule }, use);
  }
}
