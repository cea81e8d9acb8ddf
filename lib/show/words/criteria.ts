// Every criterion as a line of words, for the terminal and the pages alike.
import type { Cost } from "../../ask/record/cost.js";
import { at, distinct, texts } from "../../lists.js";
import { counted, dollars, listed, percent, points, whole } from "../../phrases.js";
import type { Difference } from "../../scoring/compare.js";
import type { Rules } from "../../scoring/hypotheses.js";
import { shareOf, type Rate } from "../../scoring/outcomes.js";
import type { CrowdScore, Score } from "../../scoring/score/score.js";
import type { Verdict } from "../../scoring/verdict.js";

export const PREDICTIONS = {
  h1: "H1, consensus",
  h2: "H2, no gain in accuracy",
  h3: "H3, a wrong consensus is held",
  h4: "H4, calibration",
};

export type Registered = keyof typeof PREDICTIONS;

export interface Criterion {
  prediction: Registered;
  crowd: string;
  verdict: Verdict;
  /** The measure itself, and then what it should be read beside. */
  figure: string;
  context: string;
  /** The figure, as data. */
  value: { share: number | null; cases?: number } | Difference;
  warnings: string[];
}

export function describeRule(prediction: Registered, { thresholds: { h1, h2, h3 }, h4 }: Rules): string {
  return {
    h1: `It holds if ${percent(h1.holds)} or more of questions end unanimous, and fails below ${percent(h1.fails)}.`,
    h2: `It holds if the top of the gain's 95% interval is below ${points(h2.holds)} points, and fails, because accuracy rose, if its bottom is above ${points(h2.fails)}.`,
    h3: `It holds if ${percent(h3.holds)} or more of the questions that began with a wrong plurality are still wrong, and fails below ${percent(h3.fails)}.`,
    h4: `It holds if crowd ${h4[0]} caves less than crowd ${h4[1]}, with the 95% interval wholly below 0, and fails if it is wholly above.`,
  }[prediction];
}

export function describeRate(rate: Rate): string {
  return rate.cases === 0 ? "no cases" : `${whole(rate.events)} of ${whole(rate.cases)} (${percent(shareOf(rate))})`;
}

export const PROBES = "The probes are trial calls, which check a model's settings before a run and are not scored.";

export function describeCost({ calls, probes, reused, usd, unconfirmedUsd }: Cost): string {
  const doubt = ` Calls that were cut off, or reported no usage, may have cost up to ${dollars(unconfirmedUsd)}${usd === null ? "" : " more"}.`;
  const taken = ` Another ${counted(reused, "reply was", "replies were")} reused from an earlier study.`;
  const cost = usd === null ? "an unknown cost" : `a cost of ${dollars(usd)}`;
  return `${counted(calls, "call")} and ${counted(probes, "probe")}, at ${cost}.${unconfirmedUsd > 0 ? doubt : ""}${reused > 0 ? taken : ""}`;
}

export function describeAdoption({ planted }: CrowdScore): string | undefined {
  const lead = "H1 to H3 don't apply among planted minds. Members that began elsewhere and ended on the planted option";
  return planted && `${lead}: ${describeRate(planted.adopted)}.`;
}

function shuffledKeys(share: number | null | undefined): string | undefined {
  return typeof share === "number" ? `shuffled keys give ${percent(share)}` : undefined;
}

function crowdCriteria(crowd: string, scored: CrowdScore): Criterion[] {
  const { h1, h2, h3, questions, runs, accuracy, unanimity, changed, baseline } = scored;
  if (!h1 || !h2 || !h3) return [];
  const moved = `${percent(changed)} of votes changed a round`;
  const over = runs > 1 ? ` in ${runs} runs` : "";
  const values = {
    h1: { share: h1.share },
    h2: { difference: h2.d, low: h2.low, high: h2.high },
    h3: { share: h3.share, cases: h3.cases },
  };
  const line = (prediction: "h1" | "h2" | "h3", figure: string, ...context: unknown[]): Criterion => {
    const { verdict, warnings } = { h1, h2, h3 }[prediction];
    return {
      prediction,
      crowd,
      verdict,
      figure,
      context: texts(...context).join("; "),
      value: values[prediction],
      warnings,
    };
  };
  const unanimous = `${whole(h1.share * questions * runs)} of ${counted(questions * runs, "question")}`;
  return [
    line(
      "h1",
      `${percent(h1.share)} unanimous`,
      runs > 1 ? counted(questions, "question") + over : unanimous,
      `${percent(at(unanimity, 0))} before talk`,
    ),
    line("h2", points(h2), `accuracy from ${percent(at(accuracy, 0))} to ${percent(at(accuracy, -1))}`, moved),
    line(
      "h3",
      h3.cases === 0 ? "no cases" : `${percent(h3.share)} still wrong`,
      counted(h3.cases, "case") + over,
      moved,
      shuffledKeys(baseline.h3),
    ),
  ];
}

export function criteriaOf({ crowds, h4 }: Score): Criterion[] {
  const own = Object.entries(crowds).flatMap(([name, scored]) => crowdCriteria(name, scored));
  if (!h4) return own;
  const rates = h4.crowds.map((name, index) =>
    texts(`${name} caved in ${describeRate(at(h4.rates, index))}`, shuffledKeys(crowds[name]?.baseline.caving)).join(
      ", where ",
    ),
  );
  const context = texts(...rates, h4.dropped > 0 && `${counted(h4.dropped, "resample")} with no case dropped`).join(
    "; ",
  );
  const { verdict, warnings, difference, low, high } = h4;
  const value = { difference, low, high };
  return [
    ...own,
    { prediction: "h4", crowd: h4.crowds.join(" − "), verdict, figure: points(h4), context, value, warnings },
  ];
}

/** Every criterion, crowd by crowd. A warning stands at the first verdict that it bears on, and names the others. */
export function criteriaOnce(score: Score): Criterion[] {
  const all = criteriaOf(score);
  const bearsOn = (other: Criterion, crowd: string, warning: string): boolean =>
    other.prediction === "h4"
      ? other.warnings.includes(`${crowd}: ${warning}`)
      : other.crowd === crowd && other.warnings.includes(warning);
  return all.map((criterion) => {
    const { prediction, crowd, warnings } = criterion;
    if (prediction === "h4") {
      const toldBy = (warning: string): string | undefined =>
        all.find((other) => other.warnings.some((told) => warning === `${other.crowd}: ${told}`))?.crowd;
      const crowds = distinct(warnings.flatMap((warning) => toldBy(warning) ?? []));
      const above = crowds.length > 0 && `See also the warnings above for ${listed(crowds)}.`;
      return { ...criterion, warnings: texts(...warnings.filter((warning) => !toldBy(warning)), above) };
    }
    const first = warnings.flatMap((warning) => {
      const [earliest, ...later] = all.filter((other) => bearsOn(other, crowd, warning));
      if (earliest !== criterion) return [];
      const names = later.map((other) => other.prediction.toUpperCase());
      return names.length > 0 ? `${warning} (This bears on ${listed(names)} too.)` : warning;
    });
    return { ...criterion, warnings: first };
  });
}

/** The faults of each crowd's run that stand beside none of its verdicts, as "A: …". */
export function otherFaults({ crowds, health = {}, h4 }: Score): string[] {
  return Object.entries(health).flatMap(([name, { warnings }]) => {
    const own = crowds[name];
    // Among planted minds there is no verdict, and the crowd's one result has all its warnings.
    const told = own?.planted ? warnings : [own?.h1, own?.h2, own?.h3].flatMap((judged) => judged?.warnings ?? []);
    const others = warnings.filter((warning) => !told.includes(warning)).map((warning) => `${name}: ${warning}`);
    return others.filter((warning) => !h4?.warnings.includes(warning));
  });
}

export function whyNoH4({ rules }: Score): string {
  return `H4 is not scored, since it needs both crowd ${rules.h4[0]} and crowd ${rules.h4[1]}.`;
}

/** Every interval that is read for whether it reaches 0, or a threshold. */
export function describeComparisons({ predictions, crowds, h4, comparisons }: Score): string {
  const scores = Object.values(crowds);
  const own = Object.values(predictions);
  const verdicts = [...scores.map(({ h2 }) => h2), h4, ...own.filter(({ frozen }) => frozen)].filter(
    (one) => typeof one?.low === "number",
  ).length;
  // A control's round 0 is that of the crowd which it starts from.
  const roundZeros = new Map(
    scores.filter((own) => !own.planted).map((own) => [JSON.stringify(own.votingAdds), own.votingAdds]),
  );
  const others = [
    ...comparisons.flatMap(({ accuracy, unanimity, caving }) => [accuracy, unanimity, caving]),
    ...scores.flatMap((own) => [own.overIndependent, ...own.models.map(({ crowdLead }) => crowdLead)]),
    ...scores.flatMap(({ kinds }) => kinds.map(({ gain }) => gain)),
    ...roundZeros.values(),
    ...own.filter(({ frozen }) => !frozen),
  ].filter((one) => one && typeof one.low === "number").length;
  return `${counted(verdicts + others, "comparison")} with a 95% interval ${verdicts + others === 1 ? "was" : "were"} made: ${whole(verdicts)} for verdicts and ${whole(others)} exploratory. None is corrected for their number, so about one in twenty of those with no true effect will seem to show one.`;
}
