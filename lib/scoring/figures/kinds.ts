// Exploratory: the main figures, for each kind of question apart.
import { at, groupBy } from "../../lists.js";
import { idInStudy } from "../../study/pool.js";
import type { Study } from "../../study/study.js";
import type { Difference } from "../compare.js";
import { wrongHeld, type Rules } from "../hypotheses.js";
import { figuresOf } from "../measures.js";
import { cavingOf, pooled, type Rate } from "../outcomes.js";
import type { CrowdPolls } from "../polls.js";
import { lead, shareIn } from "./exploratory.js";
import type { Share } from "./intervals.js";

/** With more, a kind is closer to a question's name than to a group of questions. */
const MOST_KINDS = 60;

export interface KindScore {
  kind: string;
  questions: number;
  /** In round 0, and in the last round. */
  accuracy: [Share, Share];
  unanimity: [Share, Share];
  /** As in H2. */
  gain: Difference;
  /** As in H3. */
  stillWrong: { cases: number; share: number | null };
  caving: Rate;
}

/** Empty where the questions are all of one kind. */
export function kindsOf(crowd: CrowdPolls, studies: Study[], rules: Rules): KindScore[] {
  const kinds = new Map(studies.flatMap(({ questions }) => questions.map(({ id, kind }) => [id, kind])));
  const kindOf = (id: string): string => kinds.get(id) ?? kinds.get(idInStudy(id)) ?? "";
  const groups = groupBy(crowd.questions, (runs) => kindOf(at(runs, 0).question));
  if (groups.size < 2 || groups.size > MOST_KINDS) return [];
  return [...groups].map(([kind, questions]) => {
    const part = { ...crowd, questions, polls: questions.flat() };
    const round = at(crowd.rounds, 0);
    const first = figuresOf(part, { measure: "accuracy", round });
    const last = figuresOf(part, { measure: "accuracy" });
    const { cases, share } = wrongHeld(part, rules);
    return {
      kind,
      questions: questions.length,
      accuracy: [shareIn(first), shareIn(last)],
      unanimity: [
        shareIn(figuresOf(part, { measure: "unanimity", round })),
        shareIn(figuresOf(part, { measure: "unanimity" })),
      ],
      gain: lead(last, first, rules.bootstrap),
      stillWrong: { cases, share },
      caving: pooled(part.polls.map(cavingOf)),
    };
  });
}
