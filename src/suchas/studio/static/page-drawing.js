// A saved page, rebuilt node by node in a sandboxed frame. The sandbox and the frame's content-security policy
// stop scripts and requests. Neither stops a browser from connecting ahead, so no address is drawn at all.

import { element } from "./dom.js";

const LEFT_OUT = new Set(
  `applet audio base embed fencedframe frame iframe link meta noembed noframes noscript object portal script source
   svg template title track video`.split(/\s+/),
);
const KEPT_ATTRIBUTES = new Set(
  `align alt bgcolor border cellpadding cellspacing class color colspan dir face height hidden id lang media nowrap
   placeholder role rowspan size start style type valign value width`.split(/\s+/),
);
const PLAIN_NAME = /^[a-z][a-z0-9-]*$/;
const DEFAULTS = `
  :where(html) { background: #fff; font: 15px/1.45 Inter, system-ui, sans-serif }
  :where(body) { margin: 16px 20px }
  :where(:is(body, p, div, li, td, th, dd, h1, h2, h3, h4):not([dir], [dir] *)) { unicode-bidi: plaintext }
  :where(td, th) { padding: 2px 6px }
  :where(a[href]) { color: #2f4bb8; text-decoration: none }
  :where(img:not([src])) { display: inline-block; min-width: 16px; min-height: 16px; max-width: 240px;
    max-height: 160px; overflow: hidden; background: #8882; color: #777; font-size: 11px }
  html, body { display: block !important; visibility: visible !important; opacity: 1 !important }
  html { overflow: auto !important; scroll-behavior: auto !important }
  * { user-select: text !important; cursor: pointer !important }
  [data-suchas-hover] { outline: 2px solid #3d56d6aa !important; outline-offset: 1px !important }`;

/** A `TreeView`'s drawing. Without `styled`, all of the page's content shows, in the browser's own styles. */
export async function pageDrawing(stage, nodes, styled) {
  const frame = element("iframe", { title: "The page", sandbox: "allow-same-origin", src: "frame.html" });
  const loaded = new Promise((resolve) => (frame.onload = resolve));
  stage.replaceChildren(frame);
  await loaded;
  const page = frame.contentDocument;
  const sheet = new frame.contentWindow.CSSStyleSheet();
  sheet.replaceSync(DEFAULTS);
  page.adoptedStyleSheets = [sheet];
  page.addEventListener("click", (event) => event.preventDefault());
  page.addEventListener("dragstart", (event) => event.preventDefault());
  page.addEventListener("mouseover", (event) => event.target.toggleAttribute("data-suchas-hover", true));
  page.addEventListener("mouseout", (event) => event.target.removeAttribute("data-suchas-hover"));
  const draw = (number, drawn) => {
    const [parent, content, attributes] = nodes[number];
    const isLeftOut = attributes && (LEFT_OUT.has(content) || (content === "style" && !styled));
    if (isLeftOut || (number > 0 && !drawn[parent])) return null;
    const made = attributes ? drawElement(page, content, attributes) : page.createTextNode(content);
    if (attributes && !styled) for (const name of ["style", "hidden"]) made.removeAttribute(name);
    if (number > 0) drawn[parent].append(made);
    else page.documentElement.replaceWith(made);
    return made;
  };
  return {
    draw,
    attributeOf: () => null,
    get root() {
      return page.documentElement;
    },
    get scroller() {
      return page.scrollingElement;
    },
  };
}

/** Styles often hide what a script would have shown. */
export function isMostlyHidden(root) {
  const ink = (text) => text.replace(/\s+/g, "").length;
  const styles = [...root.querySelectorAll("style")].map((style) => style.textContent).join("");
  return ink(root.innerText) < (ink(root.textContent) - ink(styles)) / 2;
}

function drawElement(page, tag, attributes) {
  // A form's controls would shadow its methods by their names.
  const made = page.createElement(tag === "form" ? "div" : PLAIN_NAME.test(tag) ? tag : "span");
  for (const [name, value] of Object.entries(attributes)) {
    const isInert = KEPT_ATTRIBUTES.has(name) || /^(data|aria)-(?!suchas)[\w-]+$/.test(name);
    if (isInert || (name === "src" && value.startsWith("data:image/"))) made.setAttribute(name, value);
  }
  if (tag === "a" && "href" in attributes) Object.assign(made, { href: "#", draggable: false, tabIndex: -1 });
  if (tag === "details") made.open = true;
  return made;
}
