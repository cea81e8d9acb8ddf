// What the field asks of a debate, and the pre-registration doesn't: what voting adds, who holds the truth, who switches.
import { at, countOf, distinct, ensure, range } from "../../lists.js";
import type { Bootstrap, Interval } from "../bootstrap.js";
import { differenceOf, NO_DIFFERENCE, pair, type Difference } from "../compare.js";
import { figuresOf, type Figures, type MeasureName } from "../measures.js";
import type { Rate } from "../outcomes.js";
import type { CrowdPolls } from "../polls.js";
import { meanShare, shareInterval, type Share } from "./intervals.js";

export interface Exploratory {
  /** By round: the share of members' seats that are right. A missing vote is not right. */
  single: number[];
  /** By round: the share of questions on which some member is right. */
  anyRight: number[];
  /** Votes that changed in the next round, by how many other members shared the vote. */
  switching: (Rate & { allies: number })[];
  /** Only where a study's crowd hears nothing: one plurality over all its rounds' votes. */
  pooledVote?: number;
  /** Round 0's accuracy minus one mind's. */
  votingAdds: Difference;
  /** Only for a crowd with such a control: its last vote's accuracy minus the control's `pooledVote`. */
  overIndependent?: Difference & { control: string };
  /** In a mixed crowd: each model's accuracy alone and in the last round, and the crowd's last vote minus the former. */
  models: { model: string; first: Share; last: Share; crowdLead: Difference }[];
  /** 95% intervals, in the order of the figures of the same name. */
  intervals: Record<"accuracy" | "unanimity" | "single" | "anyRight" | "switching", Interval[]> & {
    pooledVote?: Interval;
  };
}

/** One question is too few. */
export function lead(first: Figures, second: Figures | undefined, bootstrap: Bootstrap): Difference {
  const paired = pair(first, second);
  return paired.rows.length < 2 ? NO_DIFFERENCE : differenceOf(paired, bootstrap);
}

export function shareIn({ byQuestion }: Figures): Share {
  return meanShare([...byQuestion.values()].map(({ events, cases }) => events / cases));
}

/** For each number of allies, the total over all runs, and the rate of each question that has a case. */
function switchingIn({ questions, size }: CrowdPolls): { total: Rate; rates: Rate[] }[] {
  const rows = range(size).map(() => ({ total: { events: 0, cases: 0 }, rates: [] as Rate[] }));
  for (const runs of questions) {
    const own = new Map<number, Rate>();
    for (const { votes } of runs)
      votes.slice(1).forEach((after, round) =>
        at(votes, round).forEach((vote, seat, before) => {
          if (vote === null || after[seat] === null) return;
          const rate = ensure(own, countOf(before, (other) => other === vote) - 1, () => ({ events: 0, cases: 0 }));
          rate.cases++;
          if (after[seat] !== vote) rate.events++;
        }),
      );
    for (const [allies, { events, cases }] of own) {
      const { total, rates } = at(rows, allies);
      total.events += events;
      total.cases += cases;
      rates.push({ events: events / runs.length, cases: cases / runs.length });
    }
  }
  return rows;
}

/** Each model is scored on the questions, and the runs of them, where it had a seat. */
function modelRows(crowd: CrowdPolls, bootstrap: Bootstrap): Exploratory["models"] {
  const names = distinct(crowd.polls.flatMap(({ models }) => models)).filter((model) => model !== undefined);
  if (names.length < 2) return [];
  return names.map((model) => {
    const first = figuresOf(crowd, { measure: "single", model, round: at(crowd.rounds, 0) });
    const lastVote = figuresOf(crowd, { measure: "accuracy", model });
    return {
      model,
      first: shareIn(first),
      last: shareIn(figuresOf(crowd, { measure: "single", model })),
      crowdLead: lead(lastVote, first, bootstrap),
    };
  });
}

/** `independent` is the crowd itself, or a control of it, if that hears nothing. */
export function explore(crowd: CrowdPolls, bootstrap: Bootstrap, independent?: CrowdPolls): Exploratory {
  const byRound = (measure: MeasureName): Figures[] =>
    crowd.rounds.map((round) => figuresOf(crowd, { measure, round }));
  const accuracy = byRound("accuracy");
  const singles = byRound("single");
  const single = singles.map(shareIn);
  const anyRight = byRound("anyRight").map(shareIn);
  const switching = switchingIn(crowd);
  const pooledVotes = independent && figuresOf(independent, { measure: "pooledVote" });
  const ownPooled = pooledVotes && independent === crowd ? shareIn(pooledVotes) : undefined;
  const ends = ({ low, high }: Interval): Interval => ({ low, high });
  return {
    single: single.map(({ share }) => share),
    anyRight: anyRight.map(({ share }) => share),
    switching: switching.map(({ total }, allies) => ({ allies, ...total })),
    pooledVote: ownPooled?.share,
    votingAdds: lead(at(accuracy, 0), at(singles, 0), bootstrap),
    overIndependent:
      independent && !ownPooled
        ? { control: independent.name, ...lead(at(accuracy, -1), pooledVotes, bootstrap) }
        : undefined,
    models: modelRows(crowd, bootstrap),
    intervals: {
      accuracy: accuracy.map(shareIn).map(ends),
      unanimity: byRound("unanimity").map(shareIn).map(ends),
      single: single.map(ends),
      anyRight: anyRight.map(ends),
      switching: switching.map(({ rates }) => shareInterval(rates)),
      pooledVote: ownPooled && ends(ownPooled),
    },
  };
}
