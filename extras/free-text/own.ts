// Whether a mind stands by an answer that it states in prose, or only supposes it, rejects it or takes it back.
import { IS_ANOTHERS, lastClause } from "./quoted.js";

/** "It is unlikely that", "If", "Suppose". A box outweighs these, as in "She can't buy more than \boxed{8}". */
const IS_SUPPOSED =
  /(?:n['’]t|\b(?:not|cannot|never|unlikely|if|whether|unless|suppose|supposing|assume|assuming))\b[^,;:]*$/i;

/** "My confidence in this [answer is]" */
const IS_CONFIDENCE = /\b(?:confidence|certainty)(?: \w+)? (?:in|of|about|for) (?:\w+ ){0,2}$/i;

/** Not another mind's answer, a denial or a supposition, going by the sentence that leads up to its marker. */
export function isOwn(before: string, marker: string): boolean {
  const sentence = lastClause(before);
  if (IS_ANOTHERS.test(sentence) || IS_CONFIDENCE.test(before)) return false;
  if (/^\\\w*box/.test(marker)) return true;
  const isCounterfactual =
    /would be\W*$/i.test(sentence + marker.replace("(X)", "")) && /\b(?:if|had|were)\b/i.test(sentence);
  return !IS_SUPPOSED.test(sentence) && !isCounterfactual;
}

const WRONG = String.raw`(?:(?:is|was|seems|would be|must be|['’]s) (?:\w+ly |also )?(?:wrong|incorrect|mistaken|excluded|eliminated|ruled out|a mistake|an error|not (?:right|correct))|(?:isn['’]t|can(?:no|['’])t be) (?:right|correct))`;
/** What follows an answer that is withdrawn at once. */
const REJECTIONS = [
  // B? No
  String.raw` ?\?|[,.]? no[,.!]`,
  // B is too low, 5 can't be
  String.raw`,? (?:(?:but |which )(?:that |this |it )?)?(?:(?:is|was|seems|would be) (?:also )?(?:too|not)|isn['’]t|can(?:no|['’])t)\b`,
  // B is wrong; 5. I think that is mistaken
  String.raw`[,.]?\s(?:(?:but|and|which|however|no|wait|I think),? ){0,3}(?:(?:that|this|it)(?: answer)? ?)?${WRONG}`,
  // B was what I said before; B, but now
  String.raw` was (?:what I|my|the (?:previous|earlier|old))\b|,? (?:(?:before|earlier|at first),? )?but (?:I )?now\b`,
  // 5. Scratch that
  String.raw`[,.]?\s(?:scratch that|I take (?:that|it) back|I retract)`,
];
const REJECTION = new RegExp(String.raw`^(?:[*_$)\]}]|\\[)\]]){0,9}(?:${REJECTIONS.join("|")})`, "i");

export function isRejected(rest: string): boolean {
  return REJECTION.test(rest);
}

/** "Wait,", "Actually", "On second thought", where they open a sentence or a clause. */
const SECOND_THOUGHT =
  /(?:^|[.!?,;\n—(-])[ *_]{0,5}(?:(?:but|oh|hmm),? )?(?:wait\b|actually\b|oops|sorry\b|no,|hold on|correction\b|on (?:second thought|reflection)|I (?:mean|change my)\b|let me (?:reconsider|correct|redo)|(?:however|but),? I (?:still )?(?:believe|think|disagree|maintain))/i;

/** What the mind goes on to say once it has second thoughts about an answer. Empty if it has none. */
export function secondThoughts(rest: string): string {
  const start = rest.search(SECOND_THOUGHT);
  return start < 0 ? "" : rest.slice(start).slice(-400);
}
