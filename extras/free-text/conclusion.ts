// The option that a reply's prose comes down on, as in "So the cause is frost (B)."
import type { Statement } from "../../lib/debate/reading/label.js";
import type { Choices } from "./choices.js";
import { readOption } from "./option-forms.js";
import { isOwn, isRejected } from "./own.js";

/** After a full stop, or at a new line that no colon announces. */
const SENTENCE_START = /(?<=[.!?。]\s)(?=[^(a-z])|(?<=[^:\s]\s{0,2}\n)/;
/** How a conclusion opens. */
const CONCLUDES =
  /^\W*(?:so|therefore|thus|hence|consequently|in (?:conclusion|summary)|overall|based on|given|considering|taking|combining|after)\b|\bis therefore\b|, so I\b|\b(?:I|we) (?:\w+ ){0,2}(?:conclude|agree|believe|maintain|confirm|stand by|concur)\b/i;
/** The words just before the option that it reaches. */
const LEADS_TO =
  /(?:\b(?:is|are|was|be|remains)(?: (?:\w+ly|indeed|still|also|as|most|the|an?))*:?|:|\bI (?:\w+ )?agree with)[\s*"]*$/i;
/** Or the words just after it: the end of the line, or praise. */
const RESTS_ON = /^[.*]*(?:\n|$| \(X\))|^ (?:is|remains|would be) the (?:best|correct|most)\b/;
/** Words that leave a conclusion open, or turn it against its option. */
const DOUBT =
  /\b(?:not|no|nor|neither|none|never|cannot|incorrect|wrong|eliminat\w+|exclud\w+|rule[sd]? out|unlikely|less|but|however|although|while|(?<!only )if|either|another|agent|mind|might|could)\b|n['’]t\b|\?/i;
/** The "not" of a question that asks for the odd one out: "the tree that is not deciduous is". */
const ODD_ONE_OUT = /\b(?:that|which) (?:is|are|was|does|do|did|would|will|can|may) ?not\b(?= .*\b(?:is|be):?\W*$)/i;

/** Looks only at the sentence with the last letter that the reply marks, which must name no other. */
export function concludedOption(text: string, choices: Choices, reach: number): Statement | undefined {
  const last = choices.lettered ? [...text.matchAll(choices.marked)].at(-1) : undefined;
  if (!last) return undefined;
  const before = text.slice(Math.max(0, last.index - reach), last.index);
  const sentence = before.split(SENTENCE_START).at(-1) ?? "";
  // The sentence may give its letter twice, as in "is (B) frost (B)".
  const [lead = ""] = sentence.split(choices.marked);
  const start = last.index - sentence.length + lead.length;
  const after = text.slice(start, start + 2 * reach);
  const value = readOption(after, choices);
  if (value?.vote !== last[0].slice(-1)) return undefined;

  const { vote, rest, remarks = rest } = value;
  const words = lead.replace(/\(X\) /g, "").replace(ODD_ONE_OUT, "");
  const isReached = CONCLUDES.test(words) && (LEADS_TO.test(words) || RESTS_ON.test(remarks));
  const isMeant = !DOUBT.test(words) && isOwn(words, "") && !isRejected(remarks);
  return isReached && isMeant ? { vote, start, end: start + after.length - rest.length, isImplied: true } : undefined;
}
