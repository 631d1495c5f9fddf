// One season's page. The server holds the season: every change goes there, and comes back whole.
import { $, api, attempt, say } from "./site.js";
import { castForm } from "./seasons-cast.js";
import { eventOf } from "./seasons-draft.js";
import { entryForm } from "./seasons-entry.js";
import { momentOf } from "./seasons-moment.js";
import { capital, oneAtATime, same } from "./seasons-parts.js";
import { drawAdvice, drawConflict, drawEnding, drawEvents, drawForecast } from "./seasons-reports.js";

const { id } = $("#season").dataset;
const path = `/api/seasons/${id}`;
let kept;
let asking; // Cancels a request for advice that no longer applies.

const cast = castForm($("#recast form"));
const entry = entryForm($("#entry"), id, forecast);
const moment = momentOf(path, { counted, moved: dropAdvice, stale: refresh });
const actions = {
  edit: (number) => fillEntry(kept.season.events[number - 1], number),
  async remove(number) {
    const route = `/events/${number}?version=${kept.version}`;
    if (await change($("#news"), "DELETE", route)) report(`Deleted event ${number}. Undo brings it back.`);
  },
  async mend({ number, event }) {
    if (await change($("#news"), "PUT", `/events/${number}`, { event })) report(`Changed event ${number}.`);
  },
};

function show(newer) {
  const castOf = (record) => ({ ...record?.season, events: null });
  if (!same(castOf(kept), castOf(newer))) cast.fill(newer.season);
  kept = newer;
  $("h1").textContent = kept.season.title ?? "Untitled season";
  $("#undo").setAttribute("aria-disabled", !kept.can_undo);
  $("#redo").setAttribute("aria-disabled", !kept.can_redo);
  const isOver = Boolean(kept.oracle?.secret);
  $("#give-up").hidden = !kept.oracle || isOver;
  $("#entry").hidden = $("#advice").hidden = $(".narrow").hidden = isOver;
  drawEnding($("#ending"), kept);
  counted(null);
  dropAdvice();
  entry.follow(kept);
  moment.follow(kept);
}

function counted(now) {
  drawEvents($("#events"), kept, now, actions);
  drawConflict($("#conflict"), kept, now?.conflict, actions);
  if (now?.conflict) $("#conflict").focus();
}

async function refresh() {
  const before = kept;
  const newer = await api("GET", path).catch((error) => say($("#news"), error.message, "error"));
  if (newer && kept === before && !same(newer, kept)) show(newer);
}

/** Send a change, and say whether it was made. If another tab got there first, catch up. */
const change = oneAtATime((region, method, route, body) => attempt(region, async () => {
  for (const old of [$("#news"), $("#entry-news")]) say(old);
  try {
    show(await api(method, path + route, body && { version: kept.version, ...body }));
    return true;
  } catch (error) {
    if (error.status === 409) await refresh();
    region.scrollIntoView({ block: "center" });
    throw error;
  }
}));

function report(message) {
  say($("#news"), message, "good");
  $("#news").focus();
}

function fillEntry(event, number) {
  entry.load(event, number);
  say($("#entry-news"));
  $("#entry").focus();
}

function forecast({ seating, number }) {
  attempt($("#entry-news"), async () => {
    const after = number ? number - 1 : null;
    drawForecast($("#entry-news"), (await api("POST", `${path}/tracking`, { seating, after })).forecast);
  });
}

function dropAdvice() {
  asking?.abort();
  say($("#advised"));
}

function onSubmit(form, work) {
  form.addEventListener("submit", (event) => (event.preventDefault(), work(form)));
}

function requestOf(draft) {
  if (kept.oracle) {
    const move = draft.kind === "booth" ? { booth: [draft.a, draft.b] } : { ceremony: draft.seating };
    return ["POST", "/ask", move];
  }
  const body = { event: eventOf(draft), place: Number(draft.place) || null };
  return draft.number ? ["PUT", `/events/${draft.number}`, body] : ["POST", "/events", body];
}

onSubmit($("#entry"), async () => {
  const place = Number(entry.draft().place);
  if (!(await change($("#entry-news"), ...requestOf(entry.draft())))) return;
  entry.load();
  const number = place || kept.words.length;
  const words = kept.words[number - 1];
  if (kept.oracle) say($("#entry-news"), `${capital(words)}.`);
  else say($("#entry-news"), `Saved event ${number}, ${words}.`, "good");
  if (kept.oracle?.secret) $("#ending").focus();
  else $("#entry-news").scrollIntoView({ block: "nearest" });
});

onSubmit($("#advice"), (form) => {
  dropAdvice();
  const { signal } = (asking = new AbortController());
  attempt($("#advised"), async () => {
    say($("#advised"), "Thinking. Early in a season this can take some seconds.");
    const question = { after: moment.after(), days: Number(form.elements.days.value) };
    const advice = await api("POST", `${path}/advice`, question, signal);
    if (signal.aborted) return;
    if (advice.version === kept.version) drawAdvice($("#advised"), advice, fillEntry);
    else await refresh();
  });
});

onSubmit($("#recast form"), async (form) => {
  const region = $("[role=status]", form);
  if (await change(region, "PUT", "/cast", { cast: cast.read() })) say(region, "Saved.", "good");
});

for (const [verb, done] of [["undo", "Undone."], ["redo", "Redone."]]) {
  $(`#${verb}`).addEventListener("click", async () => {
    if (kept[`can_${verb}`] && await change($("#news"), "POST", `/${verb}`, {})) say($("#news"), done, "good");
  });
}

$("#give-up").addEventListener("click", async () => {
  if (!confirm("End the game and see the secret?")) return;
  if (await change($("#news"), "POST", "/give-up", {})) $("#ending").focus();
});

document.addEventListener("visibilitychange", () => document.hidden || refresh());
refresh();
