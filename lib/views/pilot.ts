// The pilot: its answers, its share against the band, and its decision.
import type { Debate } from "../debate/talk.js";
import { at, countOf, groupBy } from "../lists.js";
import { percent } from "../phrases.js";
import { testSetShare } from "../report/report.js";
import { resultsOf } from "../report/results.js";
import type { Study } from "../study/study.js";
import type { Chart } from "./chart.js";
import { grid, nothing, sentence, type Html } from "./html.js";
import { TINTS, zonesChart } from "./zones.js";

const NO_PILOT = "This study has no pilot, since it gives its own questions or their sizes.";

export function pilotTable(study: Study, pilot: Debate[]): Html {
  if (!study.plan.pilot) return nothing(NO_PILOT);
  const marks = pilot.flatMap(({ crowd, question, answers }) =>
    at(answers, 0).map(({ vote }, seat) => ({
      crowd: crowd.name,
      model: at(crowd.minds, seat).model,
      vote,
      isRight: vote === question.answer,
    })),
  );
  const rows = [...groupBy(marks, ({ crowd, model }) => `${crowd}/${model}`).values()].map((own) => [
    at(own, 0).crowd,
    at(own, 0).model,
    `${countOf(own, ({ isRight }) => isRight)} of ${own.length}`,
    countOf(own, ({ vote }) => vote === null),
  ]);
  return grid(["crowd", "model", "right", "unreadable"], rows);
}

export function bandChart(study: Study): Chart {
  const { low = 0, high = 1 } = study.plan.pilot ?? {};
  const { decision } = study.record;
  const shares = { Pilot: decision && decision.right / decision.answers, "Test set": testSetShare(resultsOf(study)) };
  const readings = Object.entries(shares).flatMap(([label, value]) =>
    value === undefined ? [] : [{ label, value, baseline: 0.25 }],
  );
  return zonesChart({
    title: "Right answers in round 0, against the pilot's band",
    subtitle: "The upright bar is chance. Only the pilot's share decides anything.",
    alt: `${readings.map(({ label, value }) => `${label}: ${percent(value)}.`).join(" ")} The band runs from ${percent(low)} to ${percent(high)}.`,
    readings,
    axis: { title: "Single answers right", unit: "share" },
    edges: [0, low, high, 1],
    zones: [
      { name: "too hard: halve", colour: TINTS.orange },
      { name: "keep", colour: TINTS.blue },
      { name: "too easy: double", colour: TINTS.grey },
    ],
  });
}

export function decisionSentence({ plan: { pilot }, record: { decision } }: Study): Html {
  if (!pilot || !decision) return nothing(pilot ? "The pilot has not been run." : NO_PILOT);
  const { right, answers, change, words, numbers } = decision;
  const outcome = {
    halve: "below the band, so both sizes are halved",
    keep: "inside the band, so both sizes stay",
    double: "above the band, so both sizes are doubled",
  }[change];
  return sentence(
    `${right} of the pilot's ${answers} answers are right. That is ${percent(right / answers)}, ${outcome}: the test set has N = ${words} and M = ${numbers}.`,
  );
}
