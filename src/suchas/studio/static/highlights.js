// Colouring ranges of a document without touching it, and finding them on the screen.

export const HUES = [85, 245, 155, 330, 40, 195, 295, 120];

// Later looks are drawn over earlier ones.
const LOOKS = {
  guess: (hue) =>
    `background: oklch(75% .15 ${hue} / .22); text-decoration: underline dashed 1.5px oklch(66% .16 ${hue})`,
  wanted: (hue) =>
    `background: oklch(75% .15 ${hue} / .5); text-decoration: underline 2px oklch(60% .16 ${hue})`,
  unwanted: () => "text-decoration: line-through 2px oklch(62% .2 25)",
  doubted: () => "text-decoration: underline wavy 1.5px #6b82f5",
  current: (hue) => `background: oklch(48% .14 ${hue}); color: #fff`,
  picked: () => "background: #3d56d6; color: #fff",
};

const styled = new WeakSet();

/** Replaces one look's highlights in a view's window. A stroke has a `range`, and a `hue` if it is a field's. */
export function paint(view, look, strokes) {
  // A frame that has been replaced has no window.
  if (!view.root.ownerDocument.defaultView) return;
  const { CSS, Highlight } = addLooks(view.root.ownerDocument);
  const priority = Object.keys(LOOKS).indexOf(look);
  for (const hue of HUES) {
    const ranges = strokes.filter((one) => one.range && (one.hue ?? HUES[0]) === hue).map((one) => one.range);
    const old = CSS.highlights.get(`${look}-${hue}`);
    // Setting one has the browser paint all the text again.
    if (old?.size === ranges.length && ranges.every((range) => old.has(range))) continue;
    if (ranges.length)
      CSS.highlights.set(`${look}-${hue}`, Object.assign(new Highlight(...ranges), { priority }));
    else CSS.highlights.delete(`${look}-${hue}`);
  }
}

/** All at once, since each new rule makes the browser restyle the whole document. */
function addLooks(page) {
  const window = page.defaultView;
  if (styled.has(page)) return window;
  styled.add(page);
  const sheet = new window.CSSStyleSheet();
  // Inheriting from the root is far quicker than matching every element, but Firefox does not do it.
  const owner = CSS.supports("-moz-appearance", "none") ? "" : ":root";
  for (const [look, style] of Object.entries(LOOKS)) {
    for (const hue of HUES)
      sheet.insertRule(`${owner}::highlight(${look}-${hue}) { ${style(hue)}; text-underline-offset: 4px }`);
  }
  page.adoptedStyleSheets.push(sheet);
  return window;
}

const frameOf = (range) => range.startContainer.ownerDocument.defaultView.frameElement;

/** Where a range is in the studio's window. */
export function boxOf(range) {
  const { x, y, width, height } = range.getBoundingClientRect();
  const frame = frameOf(range)?.getBoundingClientRect() ?? { x: 0, y: 0 };
  return new DOMRect(x + frame.x, y + frame.y, width, height);
}

/** Scrolls the stage to an extent of a view, if it is not in sight. */
export function reveal(view, extent, stage) {
  view.reach?.(extent.end[0]);
  const range = view.rangeOf(extent);
  if (!range?.startContainer.isConnected) return;
  const isInSight = () => {
    const [box, sight] = [boxOf(range), stage.getBoundingClientRect()];
    return box.height > 0 && box.top >= sight.top && box.bottom <= sight.bottom;
  };
  if (isInSight()) return;
  range.startContainer.parentElement?.scrollIntoView({ block: "center" });
  // The element may be far taller than the stage.
  const [box, sight] = [boxOf(range), stage.getBoundingClientRect()];
  const scroller = frameOf(range)?.contentWindow ?? stage;
  if (box.height > 0 && !isInSight()) scroller.scrollBy(0, box.top - sight.top - sight.height / 3);
}
