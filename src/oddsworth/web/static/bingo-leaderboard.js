// The leaderboard alone, for a projector.
import { call, follow } from "./bingo-contest.js";
import { drawChampions, drawRanking } from "./bingo-standings.js";

follow(async ({ yours }) => {
  const standings = await call("GET", "leaderboard");
  drawChampions(standings);
  drawRanking(standings, yours);
});
