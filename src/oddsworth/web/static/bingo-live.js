// A game with real dice. The browser keeps its boards, seed and rolls, and the server marks them,
// so the game outlasts a reload, a restart and any change to the entries.
import { call, memory } from "./bingo-contest.js";
import { drawGame, setUp, showGame } from "./bingo-table.js";
import { $, attempt, say } from "./site.js";

const saved = memory("bingo-live");
const [total, trouble] = [$("#total"), $("#trouble")];
let kept = saved.get();
let game = null;
let queue = Promise.resolve();

/** Rolls typed in haste are played in their order. */
const inTurn = (work) => (queue = queue.then(() => attempt(trouble, work)));

async function play({ boards, seed, rolls }) {
  game = await call("POST", "replay", { boards, seed, rolls });
  saved.set((kept = { boards, seed: game.seed, rolls: game.rolls }));
  drawGame(game);
  showGame(true);
}

async function start(boards) {
  await play({ boards, rolls: [] });
  total.focus();
}

async function resume({ totals }) {
  [total.min, total.max] = [totals[0], totals.at(-1)];
  if (kept && !game) await inTurn(() => play(kept).then(() => total.focus()));
  showGame(Boolean(game));
}

setUp(start, resume);

$("#roll").onsubmit = (event) => {
  event.preventDefault();
  const rolled = total.valueAsNumber;
  total.value = "";
  total.focus();
  inTurn(() => game.winners.length
    ? say(trouble, "The game is over. Undo the last roll, or start a new game.")
    : play({ ...kept, rolls: [...kept.rolls, rolled] }));
};

$("#undo").onclick = () => inTurn(() => play({ ...kept, rolls: kept.rolls.slice(0, -1) }));

$("#again").onclick = () => inTurn(() => {
  if (game.rolls.length && !game.winners.length && !confirm("Abandon this game?")) return;
  saved.set((kept = game = null));
  showGame(false);
  $("#start").focus();
});
