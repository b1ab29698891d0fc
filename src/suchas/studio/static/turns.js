// The order in which things happen.

import { toast } from "./dom.js";

let turn = Promise.resolve();
let waiting = 0;

/** The user's actions run one after another, so each key acts on what the last one left. */
export function inTurn(action) {
  const count = (change) => (document.body.dataset.waiting = waiting += change);
  return (...given) => {
    count(1);
    turn = turn
      .then(() => action(...given))
      .catch((error) => toast(error.message))
      .finally(() => count(-1));
  };
}

/** Work that brings something up to date. All calls made while it runs share one further run. */
export function coalesced(work) {
  let running = Promise.resolve();
  let next = null;
  const start = () => {
    next = null;
    return (running = work());
  };
  return () => (next ??= running.then(start, start));
}
