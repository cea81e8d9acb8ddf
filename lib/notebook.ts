// What the notebooks import. It changes with them, and is no part of the package's public surface.
export { hears } from "./debate/controls.js";
export { decideSizes } from "./debate/pilot.js";
export { readReply } from "./debate/read-reply.js";
export { countOf, range } from "./lists.js";
export { percent, points, span } from "./phrases.js";
export { countLetter, countSevens, drawNumber, generateQuestions } from "./questions/generate.js";
export { below, seeded } from "./random.js";
export { describeDifference, describeRate } from "./report/criteria.js";
export { reportOf } from "./report/report.js";
export { openResults, resultsOf } from "./report/results.js";
export { otherSeeds, rivalReadings } from "./report/robustness.js";
export { estimate } from "./run/estimate.js";
export { runDebates, runPilot } from "./run/steps.js";
export { middle95 } from "./scoring/bootstrap.js";
export { compare } from "./scoring/compare.js";
export { membersByRound } from "./scoring/members.js";
export { crowdScore, isUnanimous, strictPlurality } from "./scoring/plurality.js";
export { gainVerdict } from "./scoring/rules.js";
export { score } from "./scoring/score.js";
export { arrange } from "./scoring/votes.js";
export { powerGrid } from "./simulation/power.js";
export { simulate } from "./simulation/votes.js";
export { testQuestions } from "./study/replay.js";
export { openStudy } from "./study/study.js";
export { comparisonsChart, comparisonsTable } from "./views/controls.js";
export { firstCase, lettersTable, movesChart, promptView, systemMessages, talkGrid } from "./views/debate.js";
export { table } from "./views/html.js";
export { bandChart, decisionSentence, pilotTable } from "./views/pilot.js";
export { couplingSlider, powerChart } from "./views/power.js";
export { bootstrapChart, cavingChart, predictionChart } from "./views/predictions.js";
export { firstQuestions, guesserChart, markLetters, markSevens, placesChart } from "./views/questions.js";
export { adoptionChart, headlineChart, membersChart } from "./views/rounds.js";
export { draw, introduce, introduceSimulation, say, show } from "./views/show.js";
export { costSentence, crowdsTable, differencesTable, estimateTable, frozenPlan, healthTable } from "./views/study.js";
export { criteriaTable, kindsTable, rescoringTable, turnsTable } from "./views/verdicts.js";

/** Stops a cell whose reasoning has gone wrong, so that a solution's prose can't outlive its code. */
export function check(claim: boolean): void {
  if (!claim) throw new Error("This check failed.");
}
