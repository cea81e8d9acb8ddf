// Every criterion as a line of words, for the terminal and the pages alike.
import { at } from "../lists.js";
import { counted, dollars, percent, points, span, whole } from "../phrases.js";
import type { Difference } from "../scoring/compare.js";
import { shareOf, type Rate } from "../scoring/poll.js";
import type { Verdict } from "../scoring/rules.js";
import type { CrowdScore, Score } from "../scoring/score.js";
import type { Cost } from "../study/cost.js";

export const PREDICTIONS = {
  h1: "H1, consensus",
  h2: "H2, not correctness",
  h3: "H3, a wrong consensus is held",
  h4: "H4, calibration",
};

export type Prediction = keyof typeof PREDICTIONS;

export interface Criterion {
  prediction: Prediction;
  crowd: string;
  verdict: Verdict;
  /** The measure itself, and then what it should be read beside. */
  figure: string;
  context: string;
  warnings: string[];
}

export function describeRate(rate: Rate): string {
  return rate.cases === 0 ? "no cases" : `${whole(rate.events)} of ${whole(rate.cases)} (${percent(shareOf(rate))})`;
}

export function describeDifference(paired: Difference): string {
  return paired.difference === null ? "n/a" : `${points(paired.difference)} points (${span(paired)})`;
}

export function describeCost({ calls, probes, usd, unconfirmedUsd }: Cost): string {
  const doubt =
    unconfirmedUsd > 0
      ? ` Calls that were cut off, or reported no usage, may have cost up to ${dollars(unconfirmedUsd)}${usd === null ? "" : " more"}.`
      : "";
  return `${counted(calls, "call")} and ${counted(probes, "probe")}, at ${usd === null ? "an unknown cost" : `a cost of ${dollars(usd)}`}.${doubt}`;
}

export function describeAdoption({ planted }: CrowdScore): string | undefined {
  return (
    planted &&
    `H1 to H3 don't apply among planted minds. Members that began elsewhere and ended on the planted option: ${describeRate(planted.adopted)}.`
  );
}

function guessers({ chance }: CrowdScore): string {
  return chance === null ? "" : `; blind guessers score ${percent(1 - chance)}`;
}

function crowdCriteria(crowd: string, scored: CrowdScore): Criterion[] {
  const { h1, h2, h3, questions, accuracy, unanimity, changed } = scored;
  if (!h1 || !h2 || !h3) return [];
  const moved = `${percent(changed)} of votes changed`;
  const lines = [
    [
      "h1",
      h1,
      `${percent(h1.share)} unanimous`,
      `${whole(h1.share * questions)} of ${counted(questions, "question")}; ${percent(at(unanimity, 0))} before talk`,
    ],
    [
      "h2",
      h2,
      describeDifference({ ...h2, difference: h2.d }),
      `accuracy from ${percent(at(accuracy, 0))} to ${percent(at(accuracy, -1))}; ${moved}`,
    ],
    [
      "h3",
      h3,
      h3.cases === 0 ? "no cases" : `${percent(h3.share)} still wrong`,
      `${counted(h3.cases, "case")}; ${moved}${guessers(scored)}`,
    ],
  ] as const;
  return lines.map(([prediction, { verdict, warnings }, figure, context]) => ({
    prediction,
    crowd,
    verdict,
    figure,
    context,
    warnings,
  }));
}

export function criteriaOf({ crowds, h4 }: Score): Criterion[] {
  const own = Object.entries(crowds).flatMap(([name, scored]) => crowdCriteria(name, scored));
  if (!h4) return own;
  const first = crowds[h4.crowds[0]];
  const rates = h4.crowds.map((name, index) => `${name} caved in ${describeRate(at(h4.rates, index))}`).join(", ");
  const dropped = h4.dropped > 0 ? `; ${counted(h4.dropped, "resample")} with no case dropped` : "";
  const { verdict, warnings } = h4;
  return [
    ...own,
    {
      prediction: "h4",
      crowd: h4.crowds.join(" − "),
      verdict,
      figure: describeDifference(h4),
      context: `${rates}${first ? guessers(first) : ""}${dropped}`,
      warnings,
    },
  ];
}

export function whyNoH4({ rules }: Score): string {
  return `H4 is not scored, since it needs both crowd ${rules.h4[0]} and crowd ${rules.h4[1]}.`;
}
