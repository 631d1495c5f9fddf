// The grid that a board is typed into.
import { el } from "./site.js";

/** Fill `region` with a square for each number, and call `changed()` whenever one is edited. */
export function grid(region, { size, numbers: [lowest, highest] }, changed) {
  const squares = Array.from({ length: size * size }, (_, at) =>
    el("input", {
      inputmode: "numeric", required: true, maxlength: String(highest).length,
      "aria-label": `Row ${Math.floor(at / size) + 1}, column ${(at % size) + 1}`,
      onfocus: (event) => event.target.select(),
      oninput: edited,
      onblur: (event) => event.target.value && !fits(event.target) && edited(),
      onkeydown: (event) => move(event, at),
      onpaste: (event) => paste(event, at),
    }));
  const number = (square) => Number(square.value.normalize("NFKC"));
  const fits = (square) => Number.isInteger(number(square)) && number(square) >= lowest && number(square) <= highest;
  // Under rules that start at 3, the "1" of a "12" being typed is no mistake yet.
  const isBegun = (square) => square === document.activeElement && number(square) > 0 && number(square) < lowest;
  const isWrong = (square) => square.value !== "" && !fits(square) && !isBegun(square);
  const complaint = `Use whole numbers from ${lowest} to ${highest}.`;

  function edited() {
    for (const square of squares) {
      square.setAttribute("aria-invalid", isWrong(square));
      square.setCustomValidity(square.value && !fits(square) ? complaint : "");
    }
    changed();
  }

  function move(event, at) {
    const { value, selectionStart, selectionEnd } = event.target;
    const onward = value ? 1 : 0;
    const step = {
      ArrowUp: -size, ArrowDown: size, " ": onward, ",": onward, "/": onward,
      ArrowLeft: selectionStart === 0 ? -1 : undefined,
      ArrowRight: selectionEnd === value.length ? 1 : undefined,
      Backspace: value ? undefined : -1,
    }[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    squares[at + step]?.focus();
  }

  function paste(event, at) {
    const words = event.clipboardData.getData("text").split(/[\s,;/|[\]()]+/).filter(Boolean);
    if (words.length < 2) return;
    event.preventDefault();
    fill(words, words.length === squares.length ? 0 : at);
  }

  function fill(values, from = 0) {
    squares.slice(from, from + values.length).forEach((square, at) => (square.value = values[at]));
    edited();
  }

  region.style.setProperty("--size", size);
  region.replaceChildren(...squares);
  return {
    fill,
    focus: () => squares[0].focus(),
    values: () => squares.map((square) => square.value),
    complaint: () => squares.some(isWrong) && complaint,
    /** The board as text, or null until every square holds a number. */
    board: () => (squares.every(fits) ? squares.map(number).join(" ") : null),
  };
}
