// Exploratory: would any verdict change under a rival reading, or with another seed for the bootstrap?
import { range } from "../../lists.js";
import type { Study } from "../../study/study.js";
import type { Bootstrap } from "../bootstrap.js";
import { claimsFor, h4For, type Rules } from "../hypotheses.js";
import type { MeasureName } from "../measures.js";
import { RIVALS, type Rival } from "../outcomes.js";
import { arrange, requireCrowd, type CrowdPolls, type Vote } from "../polls.js";
import { endsFor, pairedFor, sidesOf, verdictOf, type Claim } from "../predictions.js";
import { rivalReader } from "../score/provenance.js";
import { meets, type Verdict } from "../verdict.js";
import { unreadRounds } from "./summary.js";

const OTHER_SEEDS = 5;

/** The measures that each rival rule is about. */
const BEARS_ON: Record<Rival, MeasureName[]> = {
  noVoteIsChance: ["accuracy", "stillWrong"],
  everyMindVotes: ["unanimity"],
  firstRuleWins: [],
  tieIsNotWrong: ["stillWrong"],
  missingIsNotRight: ["caving", "correcting"],
};

/** The same debates, read in another way. */
export interface Reading {
  reading: string;
  rival?: Rival;
  crowds: CrowdPolls[];
}

function isWhole({ polls, size }: CrowdPolls): boolean {
  return polls.every(({ votes }) => votes.every((ballots) => ballots.length === size && !ballots.includes(null)));
}

/** Only a study has replies for a rival reader to read. */
export function rivalReadings(crowds: CrowdPolls[], study?: Study): Reading[] {
  // Every rule but the one on ties is about missing votes, so a crowd that has none keeps the figures that it has.
  const whole = new Set(crowds.filter(isWhole));
  const ofRules = (Object.keys(RIVALS) as Rival[]).map((rival) => ({
    reading: RIVALS[rival],
    rival,
    crowds: crowds.map((crowd) => (whole.has(crowd) && rival !== "tieIsNotWrong" ? crowd : { ...crowd, rival })),
  }));
  return study ? [rivalReader(study), ...ofRules] : ofRules;
}

function verdictUnder(claim: Claim, crowds: CrowdPolls[], bootstrap: Bootstrap): Verdict {
  return verdictOf(claim, endsFor(claim, pairedFor(claim, crowds), bootstrap));
}

/** The readings that give a claim another verdict than ours. */
export function otherVerdicts(
  claim: Claim,
  ours: Verdict,
  readings: Reading[],
  bootstrap: Bootstrap,
): { reading: string; verdict: Verdict }[] {
  const bearsOn = ({ rival, crowds }: Reading): boolean =>
    !rival ||
    sidesOf(claim).some(({ crowd, measure }) => BEARS_ON[rival].includes(measure) && requireCrowd(crowds, crowd).rival);
  return readings
    .filter(bearsOn)
    .map(({ reading, crowds }) => ({ reading, verdict: verdictUnder(claim, crowds, bootstrap) }))
    .filter(({ verdict }) => verdict !== ours);
}

/** Each change reads as "H2 for A: inconclusive → holds". Crowds with too many unread replies have no verdict to change. */
export function rescorings(
  votes: readonly Vote[],
  rules: Required<Rules>,
  study?: Study,
  own: Record<string, Claim> = {},
): { reading: string; changes: string[] }[] {
  const crowds = arrange(votes);
  const { bootstrap } = rules;
  const claims = new Map<string, Claim>();
  for (const crowd of crowds)
    for (const [name, claim] of Object.entries(claimsFor(crowd, rules) ?? {}))
      claims.set(`${name.toUpperCase()} for ${crowd.name}`, claim);
  const h4 = h4For(crowds, rules);
  if (h4) claims.set("H4", h4);
  const unread = crowds.filter((crowd) => unreadRounds(crowd, rules).size > 0).map(({ name }) => name);
  const scored = [...claims, ...Object.entries(own)].filter(
    ([, claim]) => !sidesOf(claim).some(({ crowd }) => unread.includes(crowd)),
  );
  const changesBy = (theirs: (claim: Claim, ours: Verdict, name: string) => Verdict): string[] =>
    scored.flatMap(([name, claim]) => {
      const ours = verdictUnder(claim, crowds, bootstrap);
      const verdict = theirs(claim, ours, name);
      return verdict === ours ? [] : `${name}: ${ours} → ${verdict}`;
    });
  const meetsHolds = (claim: Claim): boolean => meets(endsFor(claim, pairedFor(claim, crowds), bootstrap), claim.holds);
  return [
    ...rivalReadings(crowds, study).map((reading) => ({
      reading: reading.reading,
      changes: changesBy((claim, ours, name) =>
        reading.rival === "firstRuleWins" && name.startsWith("H2 for") && meetsHolds(claim)
          ? "holds"
          : (otherVerdicts(claim, ours, [reading], bootstrap)[0]?.verdict ?? ours),
      ),
    })),
    ...range(OTHER_SEEDS).map((index) => ({
      reading: `Bootstrap seed ${index + 1}`,
      changes: changesBy((claim) => verdictUnder(claim, crowds, { ...bootstrap, seed: index + 1 })),
    })),
  ];
}
