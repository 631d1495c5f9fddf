// The moment on show: the slider, the what-ifs, and the chances that follow from them.
import { $, api, attempt, el, latest, say } from "./site.js";
import { drawDetails, drawGrid } from "./seasons-grid.js";
import { button, capital, plural, redraw, same } from "./seasons-parts.js";

/** Calls `counted` with the whole season's tracking, `moved` on a slide, `stale` if out of date. */
export function momentOf(path, { counted, moved, stale }) {
  const slider = $("#after");
  let kept;
  let whatIfs = [];
  let shown = [];
  let isCounted = false;

  const show = latest(() => attempt($("#count-news"), async () => {
    const [asked, suppose] = [kept, whatIfs];
    const after = isCounted ? slider.valueAsNumber : null;
    const now = await api("POST", `${path}/tracking`, { after, suppose }).catch((error) => {
      if (asked === kept && !isCounted) blank();
      whatIfs = shown;
      throw error;
    });
    if (asked !== kept) return;
    if (now.version !== kept.version) return void stale();
    if (!isCounted) {
      Object.assign(slider, { max: now.after, value: now.after, disabled: !now.after });
      isCounted = true;
      counted(now);
    }
    shown = suppose;
    draw(now);
  }, $("#odds")));

  function blank() {
    $("#standing").textContent = "The solutions could not be counted";
    for (const area of ["#grid", "#what-ifs", "#details", "#moment"]) say($(area));
  }

  function draw(now) {
    const step = now.timeline.at(-1);
    const moment = step ? `Event ${now.after}, day ${step.day}. ${capital(step.event)}` : "The start";
    const verb = now.supposed.length ? "would fit" : now.count === 1 ? "fits" : "fit";
    const isNow = now.after === kept.words.length;
    $("#standing").textContent = `${plural(now.count, "solution")} ${verb}`
      + (isNow ? "" : step ? ` after event ${now.after}` : " at the start");
    $("#moment").textContent = moment;
    slider.setAttribute("aria-valuetext", moment);
    drawGrid($("#grid"), kept.season, now, pick);
    drawDetails($("#details"), now);
    redraw($("#what-ifs"), now.supposed.length > 0 && el("ul", { class: "entries" },
      now.supposed.map((whatIf, index) => el("li", {}, el("div", {}, now.words[index + 1]),
        button("Clear", () => {
          suppose(shown.filter((_, other) => other !== index));
          $("#grid [tabindex='0']").focus();
        }, { "aria-label": `Clear what-if ${index + 1}` })))));
  }

  function suppose(list) {
    whatIfs = list;
    show();
  }

  /** A cell goes from open to a match, to no match, and back. */
  function pick(couple) {
    const isIt = (whatIf) => same(whatIf.couple, couple)
      || (kept.season.people && same(whatIf.couple, couple.toReversed()));
    const old = whatIfs.find(isIt);
    const next = !old || old.match ? [{ couple, match: !old }] : [];
    suppose([...whatIfs.filter((whatIf) => !isIt(whatIf)), ...next]);
  }

  slider.addEventListener("input", () => {
    moved();
    suppose((shown = []));
  });

  return {
    after: () => (isCounted ? slider.valueAsNumber : null),
    follow(newer) {
      [kept, isCounted] = [newer, false];
      suppose((shown = []));
    },
  };
}
