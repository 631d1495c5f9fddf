// The leaderboard and the champions.
import { board, interval, named, redraw, stated } from "./bingo-contest.js";
import { $, count, el, percent } from "./site.js";

const HOW = {
  record: "Held the title at the start",
  first: "Took the title as the first entry",
  duel: "Took the title in a duel",
  returned: "Took the title back after a withdrawal",
};

const how = (held) => `${HOW[held.how]}${held.share ? `, with ${stated(held.share)}` : ""}.`;

export function drawChampions({ champion, succession }) {
  const reign = (held, tag) => [
    board(held.board),
    el("div", {}, el(tag, {}, named(held.name ?? "(withdrawn)")), el("div", { class: "muted" }, how(held))),
  ];
  const vacant = el("p", {}, "Nobody yet. The first entry takes the title.");
  redraw($("#champion"), champion ? el("div", { class: "bingo-holder" }, reign(champion, "strong")) : vacant);
  const earlier = succession.slice(0, champion ? -1 : undefined).reverse();
  const list = el("ol", { class: "bingo-list" }, earlier.map((held) => el("li", {}, reign(held, "b"))));
  const open = $("#succession details")?.open ?? location.pathname.endsWith("leaderboard");
  const summary = el("summary", { "data-key": "earlier" }, `Earlier champions (${earlier.length})`);
  redraw($("#succession"), earlier.length > 0 && el("details", { open }, summary, list));
}

/** The ranking: its `most` best places and your own. `action(name)` adds a control to each row. */
export function drawRanking(standings, yours, { most = Infinity, action } = {}) {
  const { players, games, seed, champion } = standings;
  if (!players.length) return redraw($("#ranking"), el("p", {}, "Nobody has entered yet."));
  const isYours = (player) => Object.hasOwn(yours, player.name);
  const shown = players.filter((player, at) => at < most || isYours(player));
  const scale = players[0].share.high || 1;
  const row = (player) => el("tr", { class: isYours(player) && "yours" },
    el("td", { class: "number" }, player.too_close && closeCall(), player.place),
    el("th", { scope: "row" }, named(player.name), " ",
      player.name === champion?.name && champion.how !== "record" && el("span", { class: "badge gold" }, "champion"), " ",
      isYours(player) && el("span", { class: "badge" }, "yours"),
      action ? el("div", {}, action(player.name)) : bar(player.share, scale)),
    el("td", {}, board(player.board)),
    el("td", { class: "number" }, el("b", {}, percent(player.share.value, 2)),
      el("div", { class: "muted" }, player.can_win ? interval(player.share) : "can never win")));
  const headings = el("tr", {}, el("th", { class: "number" }, "#"), el("th", {}, "Player"), el("th", {}, "Board"),
    el("th", { class: "number" }, "Share", el("div", {}, "95% interval")));
  redraw($("#ranking"),
    el("table", { class: "bingo-ranking" }, el("thead", {}, headings), el("tbody", {}, shown.map(row))),
    shown.length < players.length &&
      el("p", {}, el("a", { href: "/bingo/leaderboard", "data-key": "all" }, `All ${count(players.length)} entries`)),
    el("p", { class: "muted" },
      shown.some((player) => player.too_close) && "≈ Too close to call: its interval overlaps a neighbour’s. ",
      games ? `Shares of ${count(games)} games with everyone playing at once, ties split. Seed ${seed}. ` : "No entry can ever win. ",
      "The title is won in a duel, so the champion need not lead."));
}

const closeCall = () => el("span", { role: "img", "aria-label": "Too close to call:", title: "Too close to call" }, "≈");

const bar = (share, scale) =>
  el("div", { class: "bingo-bar" }, el("div", { style: `width: ${(100 * share.value) / scale}%` }));
