// What only a study can add to a score: its cost, the faults in its run, and how it differs from the registered one.
import { costOf, type Cost } from "../../ask/record/cost.js";
import { usesKey, type Crowd } from "../../debate/plan.js";
import { at, countOf, distinct, texts } from "../../lists.js";
import { listed, percent } from "../../phrases.js";
import { balanceWarnings } from "../../questions/files/balance.js";
import { isStandIn, USES_KEY, whyExploratory } from "../../show/words/describe.js";
import { deviationsOf, type Deviation } from "../../show/words/deviations.js";
import { healthOf, type Health } from "../../study/health.js";
import { crowdOf, type Study } from "../../study/study.js";
import { pendingAmendments } from "../../study/subject.js";
import type { Vote } from "../polls.js";
import type { Fault } from "./stakes.js";
import { when, type Warning } from "./warnings.js";

export interface Provenance {
  facts: {
    notes: string[];
    caveats: string[];
    cost: Cost;
    planFingerprint?: string;
    differences: Deviation[];
    health: Record<string, Health>;
  };
  crowdWarnings(name: string): Warning[];
  faultsOf(name: string): Fault[];
  h4Warnings(crowds: [string, string], scores: Record<string, { accuracy: number[] }>): Warning[];
}

function notesOf(study: Study, votes: readonly Vote[]): string[] {
  const { pilot, questions } = study.plan;
  const first = votes.filter(({ crowd, round }) => round === 0 && pilot?.crowds.includes(crowd));
  const share = countOf(first, ({ answer, truth }) => answer === truth) / first.length;
  const where = pilot && (share < pilot.low ? "below" : share > pilot.high ? "above" : "inside");
  return texts(
    pilot &&
      `In the test set's round 0, ${percent(share)} of the single answers of ${listed(pilot.crowds)} are right, ${where} the pilot's band of ${percent(pilot.low)} to ${percent(pilot.high)}.`,
    ...("items" in questions ? balanceWarnings(questions.items) : []),
    ...pendingAmendments(study).map(
      (name) => `Crowd ${name} is an amendment that still lacks replies, so it is left out.`,
    ),
    ...study.notices,
  );
}

/** `studies` are runs of one plan, and `crowds` those that they share. */
export function provenanceOf(studies: Study[], crowds: Crowd[], votes: readonly Vote[]): Provenance {
  const study = at(studies, 0);
  const checked = new Map(crowds.map(({ name }) => [name, healthOf(studies, name)]));
  const health = Object.fromEntries([...checked].map(([name, own]) => [name, own.health]));
  const sourcesOf = (name: string): string =>
    distinct(Object.values(health[name]?.answeredBy ?? {}).flat())
      .sort()
      .join();
  return {
    facts: {
      notes: notesOf(study, votes),
      caveats: study.remarks?.caveats ?? [],
      cost: costOf(studies.map(({ record }) => record)),
      planFingerprint: study.fingerprint,
      differences: deviationsOf(studies),
      health,
    },
    crowdWarnings(name) {
      const crowd = crowdOf(study, name);
      const why = crowd && whyExploratory(study, crowd);
      return [
        ...when(crowd && usesKey(study.plan, crowd), "usesKey", `This crowd ${USES_KEY}.`),
        ...when(why, "exploratory", `Exploratory: ${why}.`),
      ];
    },
    faultsOf: (name) => checked.get(name)?.faults ?? [],
    h4Warnings([first, second], scores) {
      const calibration = crowdOf(study, first)?.calibration;
      const other = crowdOf(study, second)?.calibration;
      const starts = listed([first, second].map((name) => `${percent(scores[name]?.accuracy[0] ?? null)} in ${name}`));
      const standIn = `The calibration is a stand-in, so H4 tests only the effect of an added system prompt. Round-0 accuracy is ${starts}.`;
      const isMixed = sourcesOf(first) !== sourcesOf(second);
      const isChosen = [first, second].join().toLowerCase() !== study.plan.h4.join().toLowerCase();
      return [
        ...when(
          !calibration,
          "notRegisteredH4",
          `Crowd ${first} has no calibration, so this is not the registered H4.`,
        ),
        ...when(other, "notRegisteredH4", `Crowd ${second} has a calibration too, so this is not the registered H4.`),
        ...when(calibration && isStandIn(calibration), "standIn", standIn),
        ...when(
          isMixed,
          "otherModels",
          "The two crowds were answered by different models or hosts, so H4 compares those too.",
        ),
        ...when(isChosen, "afterTheFact", "Exploratory: these two crowds were chosen after the fact."),
      ];
    },
  };
}
