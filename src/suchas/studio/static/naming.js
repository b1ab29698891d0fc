// The small form that asks which value was meant, and which field it belongs to.

import { post } from "./api.js";
import { byId, element, float, shortened } from "./dom.js";
import { boxOf, paint } from "./highlights.js";
import { overlap } from "./sheet.js";
import { inTurn } from "./turns.js";

const [form, input] = [byId("naming"), byId("field")];

export class Naming {
  /** The `sheet`, the `places` that may be meant once they have come, and the number of the `chosen` one. */
  #offer = null;
  #lastField = "";

  constructor(desk) {
    this.desk = desk;
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#name(this.#typedField());
    };
    form.onkeydown = (event) => this.#onKey(event);
    input.oninput = () => this.#showFields();
    document.addEventListener("mousedown", ({ target }) => form.contains(target) || this.close());
  }

  /** It takes the keyboard at once, so that no letter of a name is taken for a shortcut. */
  async open(sheet, extent, selected) {
    const { names } = this.desk.session;
    const offer = (this.#offer = {
      sheet,
      places: post(`documents/${sheet.number}/places`, extent),
      chosen: 0,
    });
    if (!names.includes(this.#lastField)) this.#lastField = names.at(-1) ?? "";
    // What is selected over a guess is most often its correction.
    const corrected = sheet.marks.find((mark) => overlap(mark.extent, extent));
    this.#lastField = corrected?.field ?? this.#lastField;
    input.value = "";
    input.placeholder = names.length ? `${this.#lastField}, or a new field` : "Name the field";
    byId("choices").replaceChildren();
    this.#showFields();
    const box = selected?.startContainer.isConnected ? boxOf(selected) : byId("find").getBoundingClientRect();
    sheet.view.root.ownerDocument.getSelection().removeAllRanges();
    float(form, box, 8);
    input.focus();
    const range = await this.#choose(0);
    if (offer === this.#offer) float(form, range?.getClientRects().length ? boxOf(range) : box, 8);
  }

  close() {
    if (this.#offer) paint(this.#offer.sheet.view, "picked", []);
    this.#offer = null;
    if (form.contains(document.activeElement)) document.activeElement.blur();
    form.hidden = true;
  }

  /** A field's number stands for it. It waits for Enter, since a name may begin with a digit. */
  #typedField() {
    const [typed, { names }] = [input.value.trim(), this.desk.session];
    const numbered = /^[1-9]$/.test(typed) && !names.includes(typed) && names[typed - 1];
    return numbered || typed || this.#lastField;
  }

  async #choose(chosen) {
    const offer = Object.assign(this.#offer, { chosen });
    const places = await offer.places;
    if (offer !== this.#offer) return null;
    if (places.length === 0) return this.close();
    const place = places.at(offer.chosen % places.length);
    const choice = (one, number) =>
      element(
        "div",
        {
          role: "radio",
          "aria-checked": one === place,
          onclick: () => (input.focus(), this.#choose(number)),
        },
        element("code", {}, shortened(one.value, 120)),
        element("small", {}, one.kind),
      );
    byId("choices").replaceChildren(...places.map(choice));
    const range = place.extent && offer.sheet.view.rangeOf(place.extent);
    paint(offer.sheet.view, "picked", [{ range }]);
    return range;
  }

  #showFields() {
    const { names, hueOf } = this.desk.session;
    const button = (name, index) =>
      element(
        "button.field",
        {
          type: "button",
          hue: hueOf(name),
          ariaPressed: name === this.#typedField(),
          onclick: () => this.#name(name),
        },
        name,
        index < 9 && element("kbd", {}, `${index + 1}`),
      );
    byId("known").replaceChildren(...names.map(button));
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) this.#choose(this.#offer.chosen + step);
    else if (event.key === "Escape") this.close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #name(field) {
    if (!field) return;
    const { sheet, places, chosen } = this.#offer;
    this.#lastField = field;
    this.close();
    inTurn(async () => {
      const offered = await places;
      if (offered.length)
        await this.desk.judge(sheet, { ...offered.at(chosen % offered.length), field }, "wanted");
    })();
  }
}
