// The organiser's desk.
import { call, follow, withdrawal } from "./bingo-contest.js";
import { drawRanking } from "./bingo-standings.js";
import { $, attempt, say } from "./site.js";

let contest;

const refresh = follow(async (now) => {
  const { organiser, closed, hidden, yours } = (contest = now);
  $("#sign-in").hidden = organiser;
  $("#desk").hidden = !organiser;
  $("#close").textContent = closed ? "Reopen entries" : "Close entries";
  $("#hide").textContent = hidden ? "Show boards and hints" : "Hide boards and hints";
  $("#hide").disabled = closed;
  $("#peek").hidden = !hidden;
  const standings = await call("GET", `leaderboard?reveal=${organiser && $("#reveal").checked}`);
  const action = (name) => withdrawal(name, (work, news) => run(work, news, "#ranking-title"));
  drawRanking(standings, yours, organiser ? { action } : {});
});

/** Make a change and show its result. If that removes the control in use, focus `next`. */
function run(work, news, next) {
  return attempt($("#news"), async () => {
    await work().finally(refresh);
    say($("#news"), news, "good");
    if (next) $(next).focus();
  });
}

const set = (switches) => run(() => call("PATCH", "contest", switches));

$("#close").onclick = () => set({ closed: !contest.closed });
$("#hide").onclick = () => set({ hide: !contest.hidden });
$("#reveal").onchange = refresh;
$("#sign-out").onclick = () => run(() => call("DELETE", "organiser"), "You are signed out.", "#token");
$("#sign-in").onsubmit = (event) => {
  event.preventDefault();
  const signIn = () => call("POST", "organiser", { token: $("#token").value }).then(() => event.target.reset());
  run(signIn, "You are signed in.", "#close");
};
