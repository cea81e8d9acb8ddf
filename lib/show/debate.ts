// One debate, in full.
import type { Debate } from "../debate/debate.js";
import type { Heard } from "../debate/prompts.js";
import { at, range } from "../lists.js";
import { DEBATE, requireKind } from "../options.js";
import { lettersOf, optionAt } from "../questions/question.js";
import { withoutPath } from "../study/sources.js";
import { grid, html, stamp, verbatim, type Content, type Html } from "./html.js";

interface Labels {
  /** They stand beside the minds' names. */
  marks?: Content[];
  /** A table of votes has its own names for minds, and numbers for rounds. */
  names?: Content[];
  rounds?: number[];
  /** What stands under an answer. */
  under?: (round: number, seat: number) => Content;
}

export function replyView(text: string): Html {
  return html`<details class="folded reply"><summary>reply</summary>${verbatim(text)}</details>`;
}

export function debateView(
  debate: Debate,
  { marks = [], names, rounds = range(debate.answers.length), under }: Labels,
): Html {
  const { crowd, question, minds, answers } = debate;
  const labelOf = (vote: string): string =>
    question.options.length > 0 ? `${vote}) ${optionAt(question, vote)}` : vote;
  const cell = ({ vote, reason }: Heard): Html => {
    const isRight = vote === question.answer;
    const answer =
      vote === null
        ? html`<em>no readable answer</em>`
        : html`<strong class="${isRight ? "right" : "wrong"}">${labelOf(vote)} ${isRight ? "✓" : "✗"}</strong>`;
    const isLong = reason.includes("\n") || reason.length > 400;
    return html`${answer}${isLong ? replyView(reason) : html`<br /><small>${reason}</small>`}`;
  };
  const isMixed = minds.some(({ model }) => model !== minds[0]?.model);
  const rows = minds.map(({ seat, model = "planted" }, index) => [
    html`<strong>Mind ${names?.[index] ?? seat}</strong>${marks[index]}${isMixed && html`<br /><small>${withoutPath(model)}</small>`}`,
    ...answers.map((heard, round) => [cell(at(heard, index)), under?.(round, seat)]),
  ]);
  const options = lettersOf(question.options).map(labelOf).join(" · ");
  return html`${stamp(minds.some(({ simulated }) => simulated))}
    <div class="card">
      <p style="white-space:pre-wrap"><strong>${question.id}.</strong> ${question.text}</p>
      <p>${options && `${options}. `}<strong>The truth is ${labelOf(question.answer)}.</strong></p>
    </div>
    ${grid([`crowd ${crowd}`, ...rounds.map((round) => `round ${round}`)], rows, "talk")}`;
}

/** A table of one debate, with a row for each mind and a column for each round. Whole replies are folded. */
export function talkGrid(debate: Debate): Html {
  requireKind("talkGrid takes", DEBATE, debate);
  return debateView(debate, {});
}
