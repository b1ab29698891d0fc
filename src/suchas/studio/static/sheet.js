// A document on the screen: its view, its marks (labels and the rule's guesses), and the one that keys act on.

/** A key pressed so soon after a change was meant for what was there before. */
export const REACTION_MS = 250;

const keyOf = ({ field, value, start, xpath }) => JSON.stringify([field, value, start, xpath]);

const isBefore = (one, other) => (one[0] - other[0] || one[1] - other[1]) < 0;

export const overlap = (one, other) =>
  one &&
  other &&
  one.attribute === other.attribute &&
  isBefore(one.start, other.end) &&
  isBefore(other.start, one.end);

export class Sheet {
  marks = [];
  current = null;
  progress = "";
  /** The fields that the marks speak for. */
  guessed = [];
  /** Which labels and which rule the marks come from. */
  lesson = -1;
  rule = -1;
  /** A key pressed before this time was meant for the mark that a new rule has taken the place from. */
  steadyAt = 0;
  #place = [0, 0];
  #awaited = null;

  /** A document that cannot be read has no `view`. */
  constructor(given, view) {
    Object.assign(this, { number: given.number, name: given.name, view, shownAt: performance.now() });
    if (given.marks) this.update(given);
  }

  get guesses() {
    return this.marks.filter((mark) => mark.verdict === "guess");
  }

  /** Answers can overtake one another, so an older one is ignored. */
  update({ marks, lesson, rule, progress, guessed, is_cut }) {
    if (isBefore([lesson, rule], [this.lesson, this.rule])) return;
    const isNewRule = rule !== this.rule;
    Object.assign(this, { lesson, rule, progress, guessed, isCut: is_cut });
    const [now, held, awaited] = [performance.now(), this.current, this.#awaited];
    const known = new Map(this.marks.map((mark) => [mark.key, mark]));
    this.marks = marks.map((mark) => Object.assign(known.get(keyOf(mark)) ?? { shownAt: now }, mark));
    for (const mark of this.marks) mark.key ??= keyOf(mark);
    if (!this.marks.includes(held)) this.moveOn();
    if (awaited) this.returnTo(awaited);
    if (isNewRule && held && held !== this.current) this.steadyAt = now + REACTION_MS;
  }

  rangeOf(mark) {
    return (mark.range ??= mark.extent && this.view?.rangeOf(mark.extent));
  }

  turnTo(mark) {
    [this.current, this.#awaited] = [mark ?? null, null];
    this.#place = mark?.extent?.start ?? this.#place;
  }

  /** To the next guess after a place. If there is none, keys act on nothing. */
  moveOn(from) {
    this.#place = from?.extent?.start ?? this.#place;
    const { guesses } = this;
    this.turnTo(
      guesses.find((mark) => mark.extent && !isBefore(mark.extent.start, this.#place)) ?? guesses[0],
    );
  }

  /** To a place whose label was undone. It may be guessed again only when the earlier rule is back. */
  returnTo(place) {
    this.turnTo(this.markLike(place));
    if (!this.current) this.#awaited = place;
  }

  step(count) {
    const at = this.current ? this.marks.indexOf(this.current) : Math.min(-count, 0);
    this.turnTo(this.marks.at((at + count) % this.marks.length));
  }

  markLike(place) {
    return this.marks.find((mark) => mark.key === keyOf(place));
  }
}
