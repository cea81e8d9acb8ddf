// The entry of the core: the registered experiment, with nothing from extras/. Chapters 1 to 4 of the book run on it alone.
// Users import the package's entry, extras/index.ts, which has these names and more. docs/layout.md gives a tour.
import { screen } from "./show/display.js";
import { showOn } from "./show/show.js";

export { CrowdsError } from "./errors.js";
export { range } from "./lists.js";
export { percent, points } from "./phrases.js";
export { seeded } from "./random.js";
export { REGISTERED } from "./registered.js";

export { generateQuestions } from "./questions/generate.js";
export type { Question } from "./questions/question.js";

export { model } from "./ask/model.js";

export { debate } from "./debate/debate.js";
export { crowdScore, isUnanimous, plurality } from "./debate/plurality.js";
export type { Protocol, Said } from "./debate/protocol.js";
export { readReply } from "./debate/reading/reply.js";
export type { Debate } from "./debate/state.js";
export type { Vote } from "./debate/votes.js";

export { openStudy, readVotes } from "./study/open.js";
export { promptFor } from "./study/prompt-for.js";
export { registeredStudy } from "./study/registered.js";
export { replayDebates } from "./study/replay-protocol.js";
export { answersOf, votesOf } from "./study/rows.js";
export { runDebates, runPilot } from "./study/run.js";

export { middle95, resample } from "./scoring/bootstrap.js";
export { pollsOf, score } from "./scoring/score.js";

export { headlineChart, intervalChart } from "./show/charts.js";
export { talkGrid } from "./show/debate.js";
export { folded } from "./show/html.js";
export { check, exercise, introduce } from "./show/lesson.js";
export { draw, say, show } from "./show/show.js";
export { crowdsTable } from "./show/study.js";
export { table } from "./show/table.js";
export { criteriaTable } from "./show/verdicts.js";

showOn(screen);
