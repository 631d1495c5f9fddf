// Small pieces that the season pages share.
import { count, el } from "./site.js";

export const couple = (pair) => pair.join(" + ");
export const couples = (pairs) => pairs.map(couple).join(", ");
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (words) => words[0].toUpperCase() + words.slice(1);
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export const button = (words, onclick, attributes = {}) =>
  el("button", { type: "button", class: "small", onclick, ...attributes }, words);

/** Replace an area's content. Focus stays on whatever has the same `data-key`. */
export function redraw(area, ...children) {
  const key = area.contains(document.activeElement) && document.activeElement.dataset.key;
  area.replaceChildren(...el("div", {}, children).childNodes);
  if (key) focusOn(area, key);
}

export function focusOn(area, key) {
  [...area.querySelectorAll("[data-key]")].find((node) => node.dataset.key === key)?.focus();
}

/** A function that ignores calls while one is under way, such as a double tap. */
export function oneAtATime(work) {
  let busy = false;
  return async (...values) => {
    if (busy) return;
    busy = true;
    try {
      return await work(...values);
    } finally {
      busy = false;
    }
  };
}
