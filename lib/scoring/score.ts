// The four predictions, scored from any table of votes. A warning travels with the verdict that it qualifies.
import { at, countOf, distinct, sumOf } from "../lists.js";
import { counted, percent } from "../phrases.js";
import { middle95, resampleMean } from "./bootstrap.js";
import { cavingDifference, type CavingDifference } from "./compare.js";
import { favourites, letterShares, type LetterShares } from "./letters.js";
import { measure, type Measures } from "./measures.js";
import { pollScore, shareOf, startsWrong, stillWrong, WHOLE, type Rival } from "./poll.js";
import {
  cavingVerdict,
  gainVerdict,
  REGISTERED_RULES,
  shareVerdict,
  type Interval,
  type Rules,
  type Verdict,
} from "./rules.js";
import { arrange, crowdNamed, requireCrowd, type CrowdVotes, type Vote } from "./votes.js";

export interface Judged {
  verdict: Verdict;
  warnings: string[];
}

/** H1 to H3 are null for a crowd with planted minds, to which they don't apply. */
export interface CrowdScore extends Measures {
  simulated: boolean;
  letters: LetterShares;
  /** What qualifies every result of this crowd. Each verdict repeats it among its own. */
  warnings: string[];
  h1: (Judged & { share: number; heldBeforeTalk: boolean }) | null;
  h2: (Judged & Interval & { d: number; metBothConditions: boolean }) | null;
  h3: (Judged & { cases: number; share: number | null; withoutLastVote: number }) | null;
}

export interface Score {
  crowds: Record<string, CrowdScore>;
  h4: (Judged & CavingDifference & { crowds: [string, string] }) | null;
  rules: Rules;
}

export interface ScoreOptions extends Partial<Rules> {
  rival?: Rival;
  /** What the votes can't show, by crowd. */
  cautions?: Map<string, string[]>;
}

export const SIMULATED_WARNING = "Simulated minds: this is no evidence about language models.";

function when(condition: unknown, warning: string): string[] {
  return condition ? [warning] : [];
}

function generalWarnings({ accuracy, chance, atChance, missing, rounds, questions }: Measures): string[] {
  const missingShare = shareOf(missing) ?? 0;
  return [
    ...when(
      atChance,
      `Round ${rounds[0]} can't be told from chance, or is below it: ${percent(at(accuracy, 0))} right, where guessing gets ${percent(chance)}.`,
    ),
    ...when(missingShare > 0.05, `${percent(missingShare)} of the votes are missing.`),
    ...when(questions < 10, `There ${questions === 1 ? "is" : "are"} only ${counted(questions, "question")}.`),
    ...when(rounds.length === 1, "There is only one round, so there was no talk."),
    ...when(rounds[0] !== 0, `There is no round 0, so round ${rounds[0]} is taken as the answer alone.`),
  ];
}

/** Each question's score in the last round minus its score in the first, in units of WHOLE. */
export function gainsOf({ polls }: CrowdVotes, rival?: Rival): number[] {
  return polls.map((poll) => pollScore(poll, -1, rival) - pollScore(poll, 0, rival));
}

function predictions(
  crowd: CrowdVotes,
  known: Omit<CrowdScore, "h1" | "h2" | "h3">,
  { thresholds, bootstrap }: Rules,
  rival?: Rival,
): Pick<CrowdScore, "h1" | "h2" | "h3"> {
  const { unanimity, changed, warnings, letters } = known;
  const unmoved = when(
    changed !== null && changed < 0.05,
    `${changed === 0 ? "No vote" : `Only ${percent(changed)} of votes`} changed. A crowd that never changes passes H2 and H3.`,
  );

  const share = at(unanimity, -1);
  const heldBeforeTalk = shareVerdict(at(unanimity, 0), thresholds.h1) === "holds";
  const h1Warnings = [
    ...when(heldBeforeTalk, `H1 held before any talk: ${percent(at(unanimity, 0))} of questions began unanimous.`),
    ...when(crowd.size < 2, "One mind can't be unanimous."),
    ...favourites(letters, crowd),
  ];

  const gains = gainsOf(crowd, rival);
  const interval = middle95(resampleMean(gains, WHOLE, bootstrap));
  const metBothConditions = interval.low > thresholds.h2.fails && interval.high < thresholds.h2.holds;
  const both = when(
    metBothConditions,
    "The interval meets both of H2's conditions. A gain fails the claim, so it fails.",
  );

  const cases = crowd.polls.filter(startsWrong);
  const held = cases.length === 0 ? null : sumOf(cases, (poll) => stillWrong(poll, rival)) / (WHOLE * cases.length);
  const withoutLastVote = countOf(cases, ({ members }) => at(members, -1).every((vote) => vote === null));
  const silent = when(
    withoutLastVote,
    `${counted(withoutLastVote, "case")} with no readable last vote counted as still wrong.`,
  );

  return {
    h1: { share, heldBeforeTalk, verdict: shareVerdict(share, thresholds.h1), warnings: [...warnings, ...h1Warnings] },
    h2: {
      d: sumOf(gains, (gain) => gain) / (WHOLE * gains.length),
      ...interval,
      metBothConditions,
      verdict: metBothConditions && rival === "firstRuleWins" ? "holds" : gainVerdict(interval, thresholds.h2),
      warnings: [...warnings, ...both, ...unmoved],
    },
    h3: {
      cases: cases.length,
      share: held,
      withoutLastVote,
      verdict: shareVerdict(held, thresholds.h3),
      warnings: [...warnings, ...silent, ...unmoved],
    },
  };
}

function calibration(
  crowds: CrowdVotes[],
  scores: Score["crowds"],
  { h4, bootstrap }: Rules,
  rival?: Rival,
): Score["h4"] {
  const [first, second] = h4.map((name) => crowdNamed(crowds, name));
  if (!first || !second) return null;
  const caving = cavingDifference(first, second, bootstrap, rival);
  const { low, high } = caving;
  const inherited = [first, second].flatMap(({ name }) =>
    (scores[name]?.warnings ?? []).map((warning) => (warning === SIMULATED_WARNING ? warning : `${name}: ${warning}`)),
  );
  return {
    crowds: [first.name, second.name],
    ...caving,
    verdict: cavingVerdict(low === null || high === null ? null : { low, high }),
    warnings: [...distinct(inherited), ...caving.warnings],
  };
}

/** H4 is null where the registered crowds, C and A, are not both there. Other names must be there. */
export function score(votes: readonly Vote[], { rival, cautions, ...given }: ScoreOptions = {}): Score {
  const {
    thresholds = REGISTERED_RULES.thresholds,
    bootstrap = REGISTERED_RULES.bootstrap,
    h4 = REGISTERED_RULES.h4,
  } = given;
  const rules = { thresholds, bootstrap, h4 };
  const arranged = arrange(votes);
  if (votes.length > 0 && h4.join() !== REGISTERED_RULES.h4.join()) for (const name of h4) requireCrowd(arranged, name);
  const letters = letterShares(votes, arranged);
  const simulatedCrowds = new Set(votes.filter(({ simulated }) => simulated).map(({ crowd }) => crowd));
  const entries = arranged.map((crowd): [string, CrowdScore] => {
    const measures = measure(crowd, rival);
    const simulated = simulatedCrowds.has(crowd.name);
    const warnings = [
      ...when(simulated, SIMULATED_WARNING),
      ...generalWarnings(measures),
      ...(cautions?.get(crowd.name) ?? []),
    ];
    const known = { ...measures, simulated, letters: letters.get(crowd.name) ?? {}, warnings };
    return [
      crowd.name,
      { ...known, ...(measures.planted ? { h1: null, h2: null, h3: null } : predictions(crowd, known, rules, rival)) },
    ];
  });
  const crowds = Object.fromEntries(entries);
  return { crowds, h4: calibration(arranged, crowds, rules, rival), rules };
}
