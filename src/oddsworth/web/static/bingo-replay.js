// A game that the computer rolls, watched roll by roll.
import { call } from "./bingo-contest.js";
import { drawGame, setUp, showGame } from "./bingo-table.js";
import { $ } from "./site.js";

const ROLL_MS = 1400;
const slider = $("#moment");
let game, timer;

function go(moment) {
  slider.value = moment;
  drawGame(game, slider.valueAsNumber);
  if (slider.value === slider.max) pause();
}

function pause() {
  timer = clearInterval(timer);
  $("#play").textContent = "Play";
}

function play() {
  if (slider.value === slider.max) go(0);
  timer = setInterval(() => go(slider.valueAsNumber + 1), ROLL_MS);
  $("#play").textContent = "Pause";
}

function step(by) {
  pause();
  go(slider.valueAsNumber + by);
}

async function start(boards) {
  game = await call("POST", "replay", { boards });
  slider.max = game.rolls.length;
  go(0);
  showGame(true);
  $("#play").focus();
  if (!matchMedia("(prefers-reduced-motion)").matches) play();
}

showGame(false);
setUp(start, () => {});
slider.oninput = () => step(0);
$("#back").onclick = () => step(-1);
$("#next").onclick = () => step(1);
$("#play").onclick = () => (timer ? pause() : play());
$("#again").onclick = () => {
  pause();
  showGame(false);
  $("#start").focus();
};
