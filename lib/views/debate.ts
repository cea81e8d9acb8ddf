// What minds were shown, and what they said.
import type { Crowd } from "../debate/design.js";
import { promptFor, systemMessage, type Heard } from "../debate/prompts.js";
import { callFor, type Debate } from "../debate/talk.js";
import { at, countOf, groupBy } from "../lists.js";
import { percent } from "../phrases.js";
import { optionAt } from "../questions/question.js";
import { describeCalibration } from "../report/describe.js";
import type { Results } from "../report/results.js";
import { turnsOf, type Turn } from "../scoring/poll.js";
import type { Score } from "../scoring/score.js";
import { arrange, type Vote } from "../scoring/votes.js";
import type { Study } from "../study/study.js";
import { COLOURS, inOrder, MOST_CROWDS, panels, shareAxis, type Chart } from "./chart.js";
import { grid, html, nothing, sentence, verbatim, type Html } from "./html.js";
import { questionCard } from "./questions.js";

export function systemMessages({ plan }: Study): Html {
  const messageOf = ({ calibration }: Crowd): string =>
    systemMessage(plan, calibration && `[the calibration: ${describeCalibration(calibration)}]`);
  return html`${[...groupBy(plan.crowds, messageOf)].map(
    ([message, crowds]) =>
      html`<p>For ${crowds.map(({ name }) => name).join(", ")}:</p>
        ${verbatim(message)}`,
  )}`;
}

/** The very words that a crowd's first mind was sent in a round. */
export function promptView({ plan }: Study, debate: Debate | undefined, round: number): Html {
  if (!debate) return nothing();
  const { mind, heard } = callFor(
    plan,
    { phase: "test", ...debate },
    round,
    at(debate.crowd.minds, 0),
    debate.answers[round - 1] ?? [],
  );
  return verbatim(promptFor(plan, debate.question, mind.seat, heard));
}

export function talkGrid(debate: Debate | undefined): Html {
  if (!debate) return nothing();
  const { crowd, question, answers } = debate;
  const cell = ({ vote, reason }: Heard): Html => {
    if (vote === null) return html`<em>no readable answer</em>`;
    const isRight = vote === question.answer;
    return html`<strong class="${isRight ? "right" : "wrong"}"
        >${vote}) ${optionAt(question, vote)} ${isRight ? "✓" : "✗"}</strong
      ><br /><small>${reason}</small>`;
  };
  const rows = at(answers, 0).map(({ seat }, index) => [
    html`<strong>Mind ${seat}${crowd.planted?.seats.includes(seat) && " (planted)"}</strong>`,
    ...answers.map((heard) => cell(at(heard, index))),
  ]);
  return html`${questionCard(question)}${grid([`crowd ${crowd.name}`, ...answers.map((_, round) => `round ${round}`)], rows, "stacked talk")}`;
}

/** The first debate in which a member took this turn: the first, so that it isn't picked for effect. */
export function firstCase({ votes, debates }: Results, turn: Turn): Html {
  for (const { name, polls, rounds } of arrange(votes)) {
    const poll = polls.find((one) => turnsOf(one).includes(turn));
    if (!poll) continue;
    const debate = debates.find(({ crowd, question }) => crowd.name === name && question.id === poll.question);
    const bare = grid(
      ["mind", ...rounds.map((round) => `round ${round}`)],
      poll.minds.map((mind, seat) => [mind, ...poll.members.map((ballots) => ballots[seat] ?? "no vote")]),
      "plain",
    );
    const lead = sentence(
      `In crowd ${name}, on question ${poll.question}, mind ${poll.minds[turnsOf(poll).indexOf(turn)]} ${turn}. The truth is ${poll.truth}.`,
    );
    return html`${lead}${debate ? talkGrid(debate) : bare}`;
  }
  return nothing(`No mind ${turn} here.`);
}

const MOVES = { "wrong to right": COLOURS.blue, "right to wrong": COLOURS.red, "wrong to another wrong": COLOURS.grey };

export function movesChart(votes: readonly Vote[]): Chart {
  const crowds = arrange(votes).slice(0, MOST_CROWDS);
  const rows = crowds.flatMap(({ name, polls, rounds }) =>
    rounds.slice(1).flatMap((round, index) => {
      const moves = polls.flatMap(({ members, truth }) =>
        at(members, index).flatMap((before, seat) => {
          const after = at(members, index + 1)[seat] ?? null;
          if (before === null || after === null) return [];
          return before === after
            ? "kept"
            : after === truth
              ? "wrong to right"
              : before === truth
                ? "right to wrong"
                : "wrong to another wrong";
        }),
      );
      return Object.keys(MOVES).map((move) => ({
        crowd: name,
        round,
        move,
        share: countOf(moves, (made) => made === move) / (moves.length || 1),
      }));
    }),
  );
  const firsts = [...groupBy(rows, ({ crowd }) => crowd)].map(
    ([crowd, own]) =>
      `${crowd}: ${own
        .slice(0, 3)
        .map(({ move, share }) => `${percent(share)} ${move}`)
        .join(", ")}.`,
  );
  return {
    title: "How votes move between rounds",
    subtitle: "The rest of the votes stayed as they were.",
    alt: `In the first round of talk. ${firsts.join(" ")}`,
    rows,
    spec: panels(
      "crowd",
      crowds.map(({ name }) => name),
      {
        mark: "bar",
        encoding: {
          x: { field: "round", type: "ordinal", title: "Into round" },
          y: { ...shareAxis("share", "Votes that moved"), scale: {} },
          color: { ...inOrder("move"), scale: { domain: Object.keys(MOVES), range: Object.values(MOVES) } },
        },
      },
    ),
  };
}

export function lettersTable({ crowds }: Score): Html {
  const models = Object.entries(crowds).flatMap(([crowd, { letters }]) =>
    Object.entries(letters).map(([model, shares]) => ({ crowd, model, shares })),
  );
  const letters = [...new Set(models.flatMap(({ shares }) => Object.keys(shares)))].sort().slice(0, 10);
  return grid(
    ["crowd", "model", ...letters],
    models.map(({ crowd, model, shares }) => [crowd, model, ...letters.map((letter) => percent(shares[letter] ?? 0))]),
    "plain",
  );
}
