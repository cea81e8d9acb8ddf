// New studies like one that was run: its own questions, drawn again, and moved to a chosen true effect.
import { mean, variance } from "simple-statistics";
import { countOf } from "../../lists.js";
import { middle95, resample, type Interval } from "../bootstrap.js";
import { columnSums, type Paired } from "../compare.js";
import { verdictOn, type Rule, type Verdict } from "../verdict.js";
import { Z95 } from "./intervals.js";

const STUDIES = 4000;
/** An interval clears a threshold in four studies of five when the truth lies this many standard errors beyond its end. */
const Z80 = 0.84;

/** The share of new studies that would get each verdict. */
export type Chances = Record<"questions" | "effect" | Verdict, number>;

/** The questions for a four in five chance, and its 95% interval. Null where there is no spread to go by. */
export interface Need {
  needed: number | null;
  neededRange: Interval | null;
}

/** Each question's part in a difference, so that the difference behaves as their mean. For rates, that is to first order. */
function contributions({ rows, unit }: Paired): number[] {
  if (unit) return rows.map(([difference = 0]) => difference / unit);
  const [allEvents = 0, allCases = 0, allOtherEvents = 0, allOtherCases = 0] = columnSums(rows);
  return rows.map(([events = 0, cases = 0, otherEvents = 0, otherCases = 0]) => {
    const toFirst = (events - (cases * allEvents) / allCases) / allCases;
    const toSecond = (otherEvents - (otherCases * allOtherEvents) / allOtherCases) / allOtherCases;
    return rows.length * (toFirst - toSecond);
  });
}

/** The mean and the variance of each of many studies, drawn from questions whose own mean is moved to 0. */
function drawStudies(values: number[], questions: number): { luck: number; spread: number }[] {
  const centre = mean(values);
  const rows = values.map((value) => [value - centre, (value - centre) ** 2]);
  const studies: { luck: number; spread: number }[] = [];
  const keep = ([sum = 0, squares = 0]: number[]): null => {
    const luck = sum / questions;
    studies.push({ luck, spread: Math.max(0, squares / questions - luck ** 2) });
    return null;
  };
  resample(rows, keep, { seed: questions, resamples: STUDIES }, questions);
  return studies;
}

/** A new study's interval is the normal one, which its bootstrap is close to. */
export function chancesOf(paired: Paired, sizes: number[], effects: number[], rule: Rule): Chances[] {
  return sizes.flatMap((questions) => {
    const studies = drawStudies(contributions(paired), questions);
    return effects.map((effect) => {
      const verdicts = studies.map(({ luck, spread }) => {
        const half = Z95 * Math.sqrt(spread / questions);
        return verdictOn({ low: luck - half + effect, high: luck + half + effect }, rule);
      });
      const chance = (wanted: Verdict): number => countOf(verdicts, (verdict) => verdict === wanted) / STUDIES;
      return {
        questions,
        effect,
        holds: chance("holds"),
        fails: chance("fails"),
        inconclusive: chance("inconclusive"),
      };
    });
  });
}

/** For a truth that lies `gap` from the bound. Counts are rounded up to tens. */
export function needOf(paired: Paired, gap: number): Need {
  const values = contributions(paired);
  const spread = variance(values);
  if (spread <= 1e-12 || gap <= 0) return { needed: null, neededRange: null };
  const questionsFor = (spread: number): number =>
    10 * Math.max(1, Math.ceil((spread * ((Z95 + Z80) / gap) ** 2) / 10));
  const others = drawStudies(values, values.length).map((study) => questionsFor(study.spread));
  return { needed: questionsFor(spread), neededRange: middle95(others) };
}
