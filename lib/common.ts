// The part of the public surface that needs no files, and so is the very same code in a script, a notebook and a page.
export { CrowdsError } from "./errors.js";
export { range } from "./lists.js";
export { percent, points } from "./phrases.js";

export { generateQuestions, type QuestionSettings } from "./questions/generate.js";
export type { Question } from "./questions/question.js";
export { seeded } from "./random.js";
export { readReply, type Answer } from "./reading/reply.js";
export { REGISTERED } from "./registered.js";
export { middle95, resample } from "./scoring/bootstrap.js";
export { crowdScore, isUnanimous, plurality } from "./scoring/plurality.js";
export type { Poll, Vote } from "./scoring/polls.js";
export type { Prediction } from "./scoring/predictions.js";

export { power } from "./scoring/score/power.js";
export { reportOn } from "./scoring/score/report.js";
export { score, type Score } from "./scoring/score/score.js";

export { headlineChart, intervalChart } from "./show/charts.js";
export { talkGrid } from "./show/debate.js";
export { folded, table } from "./show/html.js";
export { check, exercise, introduce } from "./show/lesson.js";
export { showReport } from "./show/report.js";
export { draw, say, show } from "./show/show.js";
export { crowdsTable } from "./show/study.js";
export { criteriaTable } from "./show/verdicts.js";

export type { Debate } from "./debate/debate.js";
export type { Message } from "./debate/messages.js";
export type { Heard } from "./debate/prompts.js";
export type { Asking, Protocol, Said, Seat, Table } from "./debate/protocol.js";
export { simulate } from "./debate/simulated.js";
export { debate, type Turn } from "./study/run/by-hand.js";
export { replayDebates, simulateDebates } from "./study/run/offline.js";
export { messagesFor, promptFor } from "./study/results/sent.js";
export type { Study } from "./study/study.js";
export { answersOf, pollsOf, votesOf } from "./study/results/subject.js";
