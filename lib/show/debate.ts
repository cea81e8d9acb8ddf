// Shows one debate as a table.
import { checkArgument, DEBATE } from "../arguments.js";
import { withoutPath } from "../ask/providers/names.js";
import type { Heard } from "../debate/protocol.js";
import type { Debate, DebateTurn } from "../debate/state.js";
import { at, texts } from "../lists.js";
import { lettersOf, optionAt, type Question } from "../questions/question.js";
import { html, stamp, verbatim, type Content, type Html } from "./html.js";
import { marksIn } from "./sheet.js";
import { grid } from "./table.js";

interface Labels {
  /** Extra marks to show beside the minds' names. */
  marks?: Content[];
  /** A table of votes has its own names for minds, and numbers for rounds. */
  names?: Content[];
  rounds?: number[];
  /** Gives anything more to show under an answer. */
  under?: (turn: DebateTurn) => Content;
}

export function replyView(text: string): Html {
  return html`<details class="folded reply"><summary>reply</summary>${verbatim(text)}</details>`;
}

function labelOf(question: Question, vote: string): string {
  return question.options.length > 0 ? `${vote}) ${optionAt(question, vote)}` : vote;
}

function voteView(question: Question, vote: string | null): Html {
  if (vote === null) return html`<em>no readable answer</em>`;
  const isRight = vote === question.answer;
  return html`<strong class="${isRight ? "right" : "wrong"}">${labelOf(question, vote)} ${isRight ? "✓" : "✗"}</strong>`;
}

function reasonView(reason: string): Html {
  return reason.includes("\n") || reason.length > 400 ? replyView(reason) : html`<br /><small>${reason}</small>`;
}

/**
 * Whether a debate fits a table of minds by rounds: each member voted once in every round, and heard nothing from the
 * same round.
 */
function isInRounds({ turns, minds, answers }: Debate): boolean {
  const members = minds.filter(({ role }) => role === "member").length;
  const isPlain = ({ step, notes, heard, round }: DebateTurn): boolean =>
    !step && !notes && heard.every((one) => (one as DebateTurn).round !== round);
  return turns.length === 0 || (turns.length === members * answers.length && turns.every(isPlain));
}

function isMixed(minds: Debate["minds"]): boolean {
  return minds.some(({ model }) => model !== minds[0]?.model);
}

function roundsGrid(debate: Debate, { marks = [], names, rounds = [], under }: Labels): Html {
  const { crowd, question, minds, answers, turns } = debate;
  const rows = minds.map(({ seat, model = "planted" }, index) => [
    html`<strong>Mind ${names?.[index] ?? seat}</strong>${marks[index]}${isMixed(minds) && html`<br /><small>${withoutPath(model)}</small>`}`,
    ...answers.map((heard, round) => {
      const { vote, reason, carried } = at(heard, index);
      const turn = turns.find((one) => one.seat === seat && one.round === round);
      return [
        voteView(question, vote),
        carried ? html`<br /><small><em>carried</em></small>` : reasonView(reason),
        turn && under?.(turn),
      ];
    }),
  ]);
  return grid([`crowd ${crowd}`, ...answers.map((_, round) => `round ${rounds[round] ?? round}`)], rows, "talk");
}

/** Any other debate is shown call by call. */
function turnsGrid({ question, minds, turns }: Debate, { marks = [], under }: Labels): Html {
  const who = (seat: number): string => (seat > minds.length ? "Judge" : `Mind ${seat}`);
  const nameOf = (heard: Heard): string => {
    const { seat, step, round } = heard as DebateTurn;
    const place = turns.findIndex((turn) => turn.seat === seat && turn.step === step && turn.round === round);
    return place < 0 ? who(seat) : String(place + 1);
  };
  const rows = turns.map((turn, place) => {
    const { seat, round, step, heard, vote, reason, notes = {} } = turn;
    const model = isMixed(minds) && withoutPath(minds[seat - 1]?.model ?? "");
    const when = texts(round !== undefined && `round ${round}`, step, model).join(", ");
    const isLast = turns.findLast((one) => one.seat === seat && !one.step) === turn;
    const noted = Object.entries(notes).map(([name, value]) => html`<br /><small>${name}: ${String(value)}</small>`);
    const said = step && vote === null ? verbatim(reason) : [voteView(question, vote), reasonView(reason)];
    return [
      html`<strong>${place + 1}. ${who(seat)}</strong>${isLast && marks[seat - 1]}<br /><small>${when}</small>`,
      heard.map(nameOf).join(", ") || "nobody",
      [said, noted, under?.(turn)],
    ];
  });
  return grid(["turn", "heard turns", "said"], rows, "turns");
}

export function debateView(debate: Debate, labels: Labels): Html {
  const { question, minds, decision } = debate;
  const options = lettersOf(question.options)
    .map((letter) => labelOf(question, letter))
    .join(" · ");
  return html`${stamp(marksIn([debate, ...minds]))}
    <div class="card">
      <p style="white-space:pre-wrap"><strong>${question.id}.</strong> ${question.text}</p>
      <p>${options && `${options}. `}<strong>The truth is ${labelOf(question, question.answer)}.</strong></p>
    </div>
    ${isInRounds(debate) ? roundsGrid(debate, labels) : turnsGrid(debate, labels)}
    ${decision && html`<p>The decision: ${voteView(question, decision.vote)}</p>`}`;
}

/** A table of one debate: by mind and round, or else turn by turn. Whole replies are folded. */
export function talkGrid(debate: Debate): Html {
  checkArgument("talkGrid takes", DEBATE, debate);
  return debateView(debate, {});
}
