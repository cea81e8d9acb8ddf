// The registered verdicts, each with the warnings that could change it.
import { at, countOf, distinct } from "../../lists.js";
import type { Exploratory } from "../figures/exploratory.js";
import type { LetterShares } from "../figures/letters.js";
import type { Position } from "../figures/position.js";
import { JUDGES, otherVerdicts, type Reading } from "../figures/robustness.js";
import type { Measures } from "../figures/summary.js";
import type { H1, H2, H3, H4, Rules } from "../hypotheses.js";
import * as registered from "../hypotheses.js";
import { cavingOf, startsWrong } from "../outcomes.js";
import { requireCrowd, type CrowdPolls } from "../polls.js";
import { shareVerdict } from "../verdict.js";
import { couldChange, movedInterval, onCases, type Fault } from "./stakes.js";
import * as warn from "./warnings.js";
import { warned, type Warned, type Warning } from "./warnings.js";

/** What every verdict of a score is judged on. */
export interface Evidence {
  crowds: CrowdPolls[];
  rules: Rules;
  rivals: Reading[];
  /** What qualifies all of a crowd's results. */
  warningsOf(crowd: string): Warning[];
  faultsOf(crowd: string): Fault[];
  /** What qualifies every result. */
  shared: Warning[];
}

export interface Judged {
  h1: (H1 & Warned) | null;
  h2: (H2 & Warned) | null;
  h3: (H3 & Warned) | null;
}

type Known = Measures & Exploratory & { letters: LetterShares; position: Position | null };

export function judgeCrowd(crowd: CrowdPolls, known: Known, evidence: Evidence): Judged {
  if (known.planted) return { h1: null, h2: null, h3: null };
  const { name } = crowd;
  const { rules } = evidence;
  const { thresholds } = rules;
  const general = evidence.warningsOf(name);
  const faults = evidence.faultsOf(name);
  const alone = { ...evidence, crowds: [crowd] };
  const h1 = registered.consensus(crowd, rules);
  const h2 = registered.noGain(crowd, rules);
  const h3 = registered.wrongHeld(crowd, rules);
  const withCases = countOf(crowd.questions, (runs) => runs.some(startsWrong));
  const h1Warnings = warned(
    general.filter(({ code }) => code !== "floor"),
    warn.h1Warnings(h1, known),
    warn.favourites(known.letters, crowd),
    warn.turnsOnReading(otherVerdicts(JUDGES.h1(name), h1.verdict, alone)),
    couldChange(faults, known.questions, (shift) => shareVerdict(h1.share + shift, thresholds.h1)),
  );
  const h2Warnings = warned(
    general,
    warn.h2Warnings(h2, known, registered.pairedGain(crowd)),
    warn.noRoom(at(known.accuracy, 0), known.models),
    warn.positionWarnings(known.position),
    warn.turnsOnReading(otherVerdicts(JUDGES.h2(name), h2.verdict, alone)),
    couldChange(faults, known.questions, movedInterval(h2, registered.h2Rule(thresholds.h2))),
  );
  const h3Warnings = warned(
    general,
    warn.h3Warnings(h3, known, withCases),
    warn.turnsOnReading(otherVerdicts(JUDGES.h3(name), h3.verdict, alone)),
    couldChange(onCases(faults, crowd.polls.filter(startsWrong)), withCases, (shift) =>
      shareVerdict(h3.share === null ? null : h3.share + shift, thresholds.h3),
    ),
  );
  return { h1: { ...h1, ...h1Warnings }, h2: { ...h2, ...h2Warnings }, h3: { ...h3, ...h3Warnings } };
}

/** `ofStudy` is what a study's plan adds. */
export function judgeH4(h4: H4, evidence: Evidence, ofStudy: Warning[]): H4 & Warned {
  const inherited = h4.crowds.flatMap((name, side) => {
    const cases = requireCrowd(evidence.crowds, name).polls.filter((poll) => cavingOf(poll).cases > 0);
    const faults = couldChange(
      onCases(evidence.faultsOf(name), cases),
      at(h4.questionsWithCases, side),
      movedInterval(h4, registered.H4_RULE),
    );
    return [...evidence.warningsOf(name), ...faults].map((warning) =>
      warning === warn.SIMULATED || evidence.shared.includes(warning)
        ? warning
        : { ...warning, text: `${name}: ${warning.text}` },
    );
  });
  const turns = warn.turnsOnReading(otherVerdicts(JUDGES.h4(...h4.crowds), h4.verdict, evidence));
  return { ...h4, ...warned(distinct(inherited), warn.fewCases(h4, h4.crowds), ofStudy, turns) };
}
