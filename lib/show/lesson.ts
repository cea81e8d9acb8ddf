// What a chapter needs for teaching: `introduce` checks its study, `check` checks its method, and `exercise` marks the
// reader's answer.
import { checkArgument, STUDY_OR_VOTES } from "../arguments.js";
import { CrowdsError } from "../errors.js";
import { studyOf, type StudyOrVotes } from "../study/study.js";
import { whyUnfinished } from "../study/unfinished.js";
import { brief, describeMismatch, firstMismatch, kindOf, partsOf } from "./compare.js";
import { html, note } from "./html.js";
import { show } from "./show.js";
import { studyBanner } from "./study.js";

/** What a notebook may need of its study: generated questions, a pilot that has been run, all its debates, or a single run. */
export type StudyNeed = "generated" | "pilot" | "finished" | "single";

const TO_RUN = "To make its calls, write `live: true`, or use `crowds run`.";

/** Says which calls a study must still make to meet a need. Undefined where it has made them. */
export function notYetRun(studyOrVotes: StudyOrVotes, need: StudyNeed): string | undefined {
  const why =
    need === "pilot"
      ? !studyOf(studyOrVotes)?.decision && "This study's pilot has not been run."
      : need === "finished" && whyUnfinished(studyOrVotes);
  return why ? `${why} ${TO_RUN}` : undefined;
}

/** Says whose results follow. If the study has not made the calls that the notebook needs, it stops the notebook. */
export function introduce(studyOrVotes: StudyOrVotes, ...needs: StudyNeed[]): void {
  checkArgument("introduce takes", STUDY_OR_VOTES, studyOrVotes);
  show(studyBanner(studyOrVotes));
  const why = needs.map((need) => notYetRun(studyOrVotes, need)).find(Boolean);
  if (why) throw new CrowdsError(why);
}

function isNear(one: unknown, other: unknown, within: number): boolean {
  return firstMismatch(one, other, within) === undefined;
}

let stopsAtFailedCheck = true;

/**
 * In a page or in Lab the reader edits the cells, and may differ from the library on purpose. There a failed check is
 * shown, but stops nothing.
 */
export function showFailedChecks(): void {
  stopsAtFailedCheck = false;
}

/** Compares a cell's own working with the library's. Numbers may differ by `within`, in lists and objects too. */
export function check(ours: unknown, theirs: unknown, within = 1e-9): void {
  const difference = firstMismatch(ours, theirs, within);
  const isEmpty = ours === undefined || partsOf(ours)?.length === 0;
  if (difference || isEmpty) {
    const failure = difference
      ? `The check failed: ${describeMismatch(difference)} to agree with the library.`
      : "The check failed: both sides are empty, so there is nothing to compare.";
    if (stopsAtFailedCheck) throw new CrowdsError(failure);
    return show(html`<p class="wrong"><strong>✗</strong> ${failure}</p>`);
  }
  const words = `✓ Checked against the library${within > 1e-9 ? `, to within ${brief(within)}` : ""}.`;
  // A page hides this with the code.
  show(html`<div class="code">${note(words)}</div>`);
}

function numberHint(answer: number, right: number, within: number): string {
  const decimals = String(answer).split(".")[1]?.length ?? 0;
  if (Number.isNaN(answer)) return "NaN comes of a sum with a missing value, or of 0 divided by 0.";
  if (isNear(answer / 100, right, Math.max(within, 0.005)) && right !== 0)
    return "Check the scale: this wants a share from 0 to 1, and not a percentage.";
  if (isNear(answer * 100, right, Math.max(within, 0.5)) && answer !== 0)
    return "Check the scale: this wants a figure out of 100, and not a share from 0 to 1.";
  const isRounded = decimals > 0 && Math.abs(answer - right) < 10 ** -decimals;
  return isRounded ? "That is close. Don't round it." : "";
}

/** A hint for an answer that has the wrong form, such as text in place of a number. */
function hintFor(answer: unknown, right: unknown, within: number): string {
  if (answer === undefined)
    return "Check the spelling of each field, such as length, and that each function returns its result.";
  if (answer instanceof Promise)
    return "That is only a promise of a result. Write await before the call that makes it.";
  if (kindOf(answer) !== kindOf(right)) return `That is ${kindOf(answer)}, and the answer is ${kindOf(right)}.`;
  if (typeof answer === "number" && typeof right === "number") return numberHint(answer, right, within);
  const bare = (text: unknown): string => String(text).toLowerCase().replace(/[\s,]/g, "");
  return typeof answer === "string" && bare(answer) === bare(right) ? "Check the capitals, commas and spaces." : "";
}

let hasBlank = true;

/**
 * Whatever runs cells tells us whether the cell still has its blank, the word `undefined`. If it doesn't, an undefined
 * answer is a mistake.
 */
export function noteBlank(isThere: boolean): void {
  hasBlank = isThere;
}

/** Marks a reader's answer, without giving the right one away. An answer of `undefined` has not been tried yet. */
export function exercise(answer: unknown, right: unknown, within = 1e-9): void {
  if (answer === undefined && hasBlank) return show(html`<div class="marked">${note("Not answered yet.")}</div>`);
  const given = `you have ${brief(answer)}.`;
  if (isNear(answer, right, within))
    return show(html`<p class="marked right"><strong>✓ That's right:</strong> ${given}</p>`);
  show(html`<p class="marked wrong"><strong>✗ Not yet:</strong> ${given} ${hintFor(answer, right, within)}</p>`);
}
