// Each field: what its rule finds in all the documents, the rule itself, and its exports.

import { get } from "./api.js";
import { byId, counted, element, figure, redraw, shortened, toast } from "./dom.js";
import { inTurn } from "./turns.js";

export class Fields {
  /** Cards last as long as their fields, so that news never interrupts typing. */
  #cards = new Map();

  constructor(session, scope) {
    Object.assign(this, { session, scope });
  }

  show() {
    const { state, names } = this.session;
    byId("side").classList.toggle("stale", ["learning", "counting"].includes(state.activity));
    byId("welcome").hidden = names.length > 0 || Boolean(state.problem);
    byId("fields").hidden = names.length === 0;
    Object.assign(byId("problem"), { hidden: !state.problem, textContent: state.problem });
    const card = (name) => this.#cards.get(name) ?? new Card(name, this.session, this.scope);
    this.#cards = new Map(names.map((name) => [name, card(name)]));
    for (const field of state.fields) this.#cards.get(field.name).show(field);
    redraw(byId("cards"), names, () => [...this.#cards.values()].map(({ root }) => root));
  }
}

class Card {
  #field;

  constructor(name, session, scope) {
    Object.assign(this, {
      name,
      session,
      scope,
      root: byId("card").content.firstElementChild.cloneNode(true),
    });
    const part = (this.part = (selector) => this.root.querySelector(selector));
    const [input, type, code] = [part("input"), part("select"), part("textarea")];
    const change = inTurn((what, to) =>
      session.change(`field/${what}`, to, { field: name }).finally(() => this.show(this.#field)),
    );
    this.root.ariaLabel = name;
    Object.assign(input, { value: name, ariaLabel: `Rename ${name}` });
    input.onchange = () => {
      const renamed = input.value.trim();
      input.value = name;
      input.blur();
      if (renamed && renamed !== name) change("name", renamed);
    };
    type.append(...session.about.types.map((one) => new Option(one)));
    type.ariaLabel = `Type of ${name}`;
    type.onchange = () => (type.blur(), change("type", type.value));
    Object.assign(code, { ariaLabel: `Rule of ${name}`, readOnly: session.about.format !== "text" });
    code.onkeydown = (event) => {
      if (event.key === "Escape") code.value = this.#field.code ?? "";
      if (event.key !== "Enter" || code.readOnly) return;
      event.preventDefault();
      this.#edit(code);
    };
    part(".afresh").onclick = () => change("regex", null);
    part(".remove").ariaLabel = `Remove ${name}`;
    part(".remove").onclick = inTurn(async ({ detail }) => {
      if (detail > 1) return;
      await session.change("field/name", null, { field: name });
      toast(`Removed ${name} and its labels. Undo brings them back.`);
    });
    const copy = (target) =>
      element(
        "button",
        { onclick: () => this.#copy(target), ariaLabel: `Copy ${name} for ${target}` },
        target,
      );
    part(".exports").append(...session.about.targets.map(copy));
  }

  show(field) {
    const { part } = this;
    const { code = "", branches = [], summary, fit, remarks = [], doubted } = field;
    const isEdited =
      part("textarea").value !== (this.#field?.code ?? "") && document.activeElement === part("textarea");
    if (code !== this.#field?.code) part(".notes").replaceChildren();
    this.#field = field;
    this.root.style.setProperty("--hue", this.session.hueOf(this.name));
    part("select").value = field.type;
    if (!isEdited) part("textarea").value = code;
    part(".code").hidden = !code;
    redraw(part(".summary"), [summary, doubted], () =>
      summary ? this.#summary(summary, doubted) : [element("small", {}, "Learning…")],
    );
    const faults = [
      fit?.missed && `misses ${counted(fit.missed, "label")}`,
      fit?.extra && `finds ${counted(fit.extra, "unwanted value")}`,
    ];
    const misfit = faults.some(Boolean) && `The rule ${faults.filter(Boolean).join(" and ")}.`;
    redraw(part(".remarks"), [misfit, remarks], () =>
      [misfit, ...remarks].map((text) => text && element("p.remark", {}, text)),
    );
    const drawPiece = (piece) => [
      element("dt", {}, element("code", {}, piece.code)),
      element("dd", {}, piece.meaning),
    ];
    redraw(part(".words"), branches, () =>
      branches.map((pieces) => element("dl", {}, pieces.map(drawPiece))),
    );
  }

  #summary({ found, missing, several, gaps, commonest, oddest }, doubted) {
    const [field, { noun }] = [this.name, this.session];
    const count = (kind, number, words) => number > 0 && this.scope.button({ kind, field }, words);
    const value = ([text, number]) =>
      this.scope.button(
        { kind: "value", field, text },
        element("code", { title: shortened(text, 500) }, shortened(text, 60)),
        number > 1 && element("small", {}, figure(number)),
      );
    const values = (title, some) =>
      some.length > 0 && [element("dt", {}, title), element("dd", {}, some.map(value))];
    return [
      element("progress", { value: found, max: found + missing, ariaHidden: true }),
      element(
        "p.counts",
        {},
        element("span.found", {}, element("b", {}, figure(found)), ` of ${counted(found + missing, noun)}`),
        count("missing", missing, `${figure(missing)} without`),
        count("several", several, `${figure(several)} with several`),
        count("gaps", gaps, `${counted(gaps, "row")} without`),
        count("doubted", doubted, `${figure(doubted)} in doubt`),
      ),
      element(
        "dl.values",
        {},
        values(commonest[0]?.[1] > 1 ? "Commonest" : "First", commonest),
        values("Oddest", oddest),
      ),
    ];
  }

  /** A regex that is refused stays in the box, to be mended. */
  #edit = inTurn(async (code) => {
    await this.session.change("field/regex", code.value || null, { field: this.name });
    code.blur();
  });

  /** The rule gives the same values only as its notes say, so they are copied with it. */
  async #copy(target) {
    const { code, notes } = await get("export", { field: this.name, target });
    const copy = async (text) => {
      await navigator.clipboard.writeText(text);
      toast(`Copied for ${target}${text === code ? "" : ", with its notes"}.`);
    };
    const alone = notes.length
      ? [element("button.filter", { onclick: () => copy(code) }, "Copy without the notes")]
      : [];
    this.part(".notes").replaceChildren(...notes.map((note) => element("p", {}, note)), ...alone);
    await copy([code, ...notes.map((note) => `# ${note}`)].join("\n"));
  }
}
