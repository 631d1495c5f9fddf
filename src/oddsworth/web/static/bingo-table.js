// What a replay and a live game share: choosing the players, and drawing a game at one roll.
import { board, call, follow, named, redraw } from "./bingo-contest.js";
import { $, attempt, el } from "./site.js";

const MOST_PLAYERS = 500;
const LAST_ROLLS = 14;
const anyOf = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** Keep the list of players up to date. `start(boards)` begins a game; `changed` hears the rest. */
export function setUp(start, changed) {
  let boards = [];
  const boxes = () => [...document.querySelectorAll("#players input")];
  const tick = (checked) => boxes().forEach((box, at) => (box.checked = checked && at < MOST_PLAYERS));
  $("#all").onclick = () => tick(true);
  $("#none").onclick = () => tick(false);
  $("#setup").onsubmit = (event) => {
    event.preventDefault();
    const ticks = boxes();
    attempt($("#trouble"), () => start(Object.fromEntries(boards.filter((_, at) => ticks[at].checked))), event.target);
  };
  follow(async (contest) => {
    const { players, champion } = await call("GET", `leaderboard?reveal=${contest.organiser}`);
    const ticked = new Map(boxes().map((box) => [box.dataset.key, box.checked]));
    const guest = champion && !players.some((player) => player.name === champion.name) ? [champion] : [];
    boards = [...players, ...guest].filter((player) => player.board).map((player) => [player.name, player.board]);
    const choice = ([name], at) => el("label", {},
      el("input", { type: "checkbox", "data-key": name, checked: ticked.get(name) ?? at < MOST_PLAYERS }), named(name));
    const barred = contest.hidden && !contest.organiser;
    const nobody = barred ? "Games can be played once the boards are shown." : "Nobody has entered yet.";
    redraw($("#players"), boards.length ? boards.map(choice) : el("p", { class: "muted" }, nobody));
    $("#start").textContent = contest.hidden && !barred ? "Show the hidden boards and start" : "Start the game";
    for (const button of $("#setup").querySelectorAll("button")) button.disabled = !boards.length;
    await changed(contest);
  });
}

export function showGame(playing) {
  $("#game").hidden = !playing;
  $("#setup").hidden = playing;
}

/** The game as it stood after this many rolls. */
export function drawGame(game, moment = game.rolls.length) {
  const over = moment === game.rolls.length && game.winners.length > 0;
  const rolls = game.rolls.slice(Math.max(moment - LAST_ROLLS, 0), moment);
  redraw($("#call"),
    el("div", { class: "bingo-total" }, el("span", { class: "unseen" }, moment ? "Rolled " : ""), rolls.at(-1) ?? "–"),
    el("div", {},
      el("h2", { class: "name" }, over ? game.outcome : moment ? `Roll ${moment}` : "Ready for the first roll"),
      moment > 0 && el("p", { class: "muted" }, `Rolls: ${moment > LAST_ROLLS ? "…, " : ""}${rolls.join(", ")}`)));
  const won = (player) => over && player.winning_lines.length > 0;
  const players = [...game.players].sort((one, other) => won(other) - won(one));
  $("#cards").classList.toggle("crowd", players.length > 12);
  redraw($("#cards"), players.map((player) => card(player, moment, won(player))));
  $("#seed").textContent = `Seed ${game.seed}.`;
}

function card(player, moment, won) {
  const marks = player.marks.filter((mark) => mark.roll <= moment);
  const kinds = {
    marked: marks.map((mark) => mark.square),
    latest: marks.filter((mark) => mark.roll === moment).map((mark) => mark.square),
    needed: won ? [] : (marks.at(-1)?.needs ?? []),
    winning: won ? player.winning_lines.flat() : [],
  };
  const look = (row, column) =>
    Object.keys(kinds).filter((kind) => kinds[kind].some(([r, c]) => r === row && c === column)).join(" ");
  const numbers = (squares) => squares.map(([row, column]) => player.board[row][column]);
  const needs = anyOf.format([...new Set(numbers(kinds.needed))].sort((a, b) => a - b).map(String));
  const status = won ? el("span", { class: "badge gold" }, "★ Bingo!") : needs ? `Needs ${needs}` : `${marks.length} marked`;
  return el("li", { class: won ? "card winner" : "card" },
    el("h3", { title: player.name }, named(player.name)),
    board(player.board, look, `Marked: ${numbers(kinds.marked).join(", ") || "none"}.`),
    el("p", { class: "muted" }, status));
}
