// Finding a value in the open document by typing it, so that labelling needs no mouse.

import { byId, toast } from "./dom.js";
import { paint, reveal } from "./highlights.js";

const input = byId("find");

export function wireFinder(desk, naming) {
  let [extents, extent] = [null, null];

  const show = (found) => {
    const { view } = desk.sheet;
    extent = found;
    if (extent) reveal(view, extent, byId("stage"));
    const range = extent && view.rangeOf(extent);
    paint(view, "picked", [{ range }]);
    const where = extent?.attribute ? `@${extent.attribute}` : extent && !range ? "in source" : "";
    byId("found").textContent = input.value.trim() && !extent ? "none" : where;
  };
  const first = () => {
    // Tags may stand for white space, or add some.
    const letters = [...input.value.replace(/\s+/g, "")].map((letter) => RegExp.escape(letter));
    extents = letters.length ? desk.sheet.view.find(new RegExp(letters.join("\\s*"), "giu")) : null;
    return extents?.next().value;
  };

  input.oninput = async () => {
    await desk.sheet?.view?.loaded;
    if (desk.sheet?.view) show(first());
  };
  input.onkeydown = ({ key }) => {
    if (key === "ArrowDown" && extent) show(extents.next().value ?? first());
  };
  input.onblur = () => {
    if (extent && byId("naming").hidden) paint(desk.sheet.view, "picked", []);
    [extent, input.value, byId("found").textContent] = [null, "", ""];
  };
  byId("finder").onsubmit = async (event) => {
    event.preventDefault();
    await desk.sheet.view?.loaded;
    if (extent) naming.open(desk.sheet, extent, desk.sheet.view.rangeOf(extent));
    else toast("That is not in this document.");
  };
}
