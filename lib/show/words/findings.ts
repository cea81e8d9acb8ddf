// What a score comes to, and how it was got, in plain sentences that are computed from it.
import { keepsChat } from "../../debate/debate.js";
import { ORDER_WORDS } from "../../debate/order.js";
import { hearsNoOther, isControl, talkOf, usesKey, type Crowd, type Plan, type Talk } from "../../debate/plan.js";
import { at, distinct, groupBy, sumOf, texts } from "../../lists.js";
import { counted, either, listed, percent, points, whole } from "../../phrases.js";
import { ANSWER_KINDS, oneLine } from "../../reading/kinds.js";
import { REGISTERED } from "../../registered.js";
import type { Difference } from "../../scoring/compare.js";
import type { Finished } from "../../scoring/score/report.js";
import type { CrowdScore, Score } from "../../scoring/score/score.js";
import { placesOf, sourcesOf } from "../../study/sources.js";
import { crowdOf, type Study } from "../../study/study.js";
import { describeComparisons, describeCost, PROBES } from "./criteria.js";
import { describeMinds, describeTalk, isStandIn, USES_KEY } from "./describe.js";
import { describeQuestions, samplingOf } from "./deviations.js";
import { describeMultiplicity, describePrediction } from "./prediction-words.js";

const MOST_CROWDS_TOLD = 6;
const STANDS = { more: "was above", less: "was below", same: "can't be told from" };

function sideOf({ low, high }: Omit<Difference, "difference">): "more" | "less" | "same" {
  return (low ?? 0) > 0 ? "more" : (high ?? 0) < 0 ? "less" : "same";
}

function crowdFinding(name: string, scored: CrowdScore): string {
  const { unanimity, accuracy, h2, atChance, chance, minds, runs, models, overIndependent } = scored;
  const [best] = models.toSorted((one, other) => other.first.share - one.first.share);
  const path = (shares: number[]): string =>
    `${percent(at(shares, 0))} of questions before talk and ${percent(at(shares, -1))} after`;
  const change = h2 && { more: "a gain", less: "a loss", same: "which can't be told from no change" }[sideOf(h2)];
  return texts(
    scored.warningCodes.includes("exploratory") && "Exploratory:",
    minds > 1 && `Crowd ${name} was unanimous on ${path(unanimity)}.`,
    h2 &&
      `${minds > 1 ? "It" : `Crowd ${name}`} was right on ${path(accuracy).replace(" of questions", "")}: ${points(h2)}, ${change}.`,
    scored.warningCodes.includes("usesKey") && `It ${USES_KEY}.`,
    runs > 1 && `These are means over ${runs} runs.`,
    h2?.warningCodes.includes("floor") && "It began almost always wrong, so talk had little to work with.",
    h2?.warningCodes.includes("fewChanged") &&
      "Its score changed on few questions, so that interval may be too narrow.",
    h2 &&
      sideOf(h2) === "more" &&
      best &&
      `Exploratory: its best model, ${best.model}, was right on ${percent(best.first.share)} before any talk.`,
    scored.position?.lopsided &&
      "Exploratory: its minds took up answers by the place in which they heard them, so another order may give another result.",
    overIndependent &&
      `Exploratory: its accuracy after talk ${STANDS[sideOf(overIndependent)]} that of one vote over as many calls with no talk, at ${points(overIndependent)}.`,
    atChance &&
      `Its answers in round 0 can't be told from chance (${percent(chance)}), or are below it, so it can't show what talk does to minds that know something.`,
  ).join(" ");
}

function controlFindings({ comparisons }: Score, study?: Study): string[] {
  return [...groupBy(comparisons, ({ crowds }) => crowds[0])].map(([name, own]) => {
    const against = (measure: "unanimity" | "accuracy"): string =>
      listed(
        own.map(({ crowds: [, control], [measure]: paired }) => {
          return `${STANDS[sideOf(paired)]} that of ${control}, at ${points(paired)}`;
        }),
      );
    const agreement =
      own.every(({ unanimity }) => unanimity.difference !== null) && `unanimity ${against("unanimity")}. Its `;
    const controls = own.flatMap(({ crowds }) => (study && crowdOf(study, crowds[1])) ?? []);
    return texts(
      `Exploratory: in the last round, crowd ${name}'s ${agreement || ""}accuracy ${against("accuracy")}.`,
      ...controls.map(
        (control) =>
          study && `In ${control.name}, each mind ${describeTalk(study.plan, { ...control, startFrom: undefined })}.`,
      ),
      controls.some(({ hears }) => hears === "self") &&
        !study?.plan.prompts &&
        "Minds that answer before they explain can gain just by copying their own last reason, so read such a control's replies.",
    ).join(" ");
  });
}

/** A control is spoken of only beside the crowd that it controls. */
export function findingsOf({ score, studies: [study] }: Finished): string[] {
  const talking = Object.entries(score.crowds).filter(
    ([name, { h2 }]) => h2 && !hearsNoOther(study && crowdOf(study, name)),
  );
  const sides = groupBy(talking, ([, { h2 }]) => h2 && sideOf(h2));
  const count = (side: "more" | "less" | "same"): string => whole(sides.get(side)?.length ?? 0);
  const rose = talking.filter(([, { unanimity }]) => at(unanimity, -1) > at(unanimity, 0)).length;
  const { h4 } = score;
  return texts(
    ...(talking.length <= MOST_CROWDS_TOLD
      ? talking.map(([name, scored]) => crowdFinding(name, scored))
      : [
          `Of ${talking.length} crowds, ${rose} ended unanimous on more questions than they began. Accuracy rose in ${count("more")} and fell in ${count("less")}; in ${count("same")} its change can't be told from none.`,
        ]),
    h4?.difference != null &&
      texts(
        `Crowd ${h4.crowds[0]}'s rate of caving to a wrong plurality ${STANDS[sideOf(h4)]} crowd ${h4.crowds[1]}'s: ${points(h4)}.`,
        h4.warningCodes.includes("standIn") &&
          "Its calibration is a stand-in, so this tests only an added system prompt.",
        h4.warningCodes.includes("fewCases") && "Too few questions give a case for that interval to be trusted.",
      ).join(" "),
    ...controlFindings(score, study),
  );
}

/** How a crowd is asked and what it hears, but for whom. */
function talkWords(talk: Talk, isChat: boolean): string {
  const { peersSee, order = "seat", instruction, maxTokens = REGISTERED.maxTokens, templates } = talk;
  const heard = peersSee
    ? "whole replies, working and all"
    : `answers, each with a reason of ${REGISTERED.reasonWords} words at most`;
  const names = templates.answer.includes("{seat}") ? "" : ", with no names";
  const memory = isChat
    ? "Each mind kept its own earlier prompts and replies as a chat"
    : "Every call was a fresh conversation";
  const system = instruction ? `the system message "${instruction}"` : "no system message";
  return `saw the last round's ${heard}, ${ORDER_WORDS[order]}${names}. ${memory}, with ${system}, and a reply was capped at ${whole(maxTokens)} tokens.`;
}

/** A crowd's order is given with its hearing, so only its other settings need a sentence. */
function ownTalkWords(plan: Plan, crowd: Crowd): string | undefined {
  const talk = talkOf(plan, crowd);
  const isOwn = talkWords({ ...talk, order: plan.order }, !!talk.memory) !== talkWords(plan, !!plan.memory);
  return isOwn ? `In crowd ${crowd.name}, a mind ${talkWords(talk, keepsChat(plan, crowd))}` : undefined;
}

const LONGEST_QUESTION = 400;

function taskWords({ plan, questions, remarks, title }: Study): string[] {
  const kinds = groupBy(questions, ({ kind }) => kind);
  const counts = [...kinds].map(([kind, { length }]) => `${kind || "no kind"} (${whole(length)})`);
  const generated =
    !("items" in plan.questions) && "to count a letter in a passage, or the numbers divisible by 7 in a list";
  const task = remarks?.task?.replace(/\.$/, "") ?? generated;
  const first = at(questions, 0);
  const text = [...oneLine(first.text)];
  const shown = text.slice(0, LONGEST_QUESTION).join("") + (text.length > LONGEST_QUESTION ? "…" : "");
  const options = first.options.length > 0 ? `, with ${first.options.length} options` : "";
  return texts(
    task ? `The task was ${task}.` : `The study is "${title}".`,
    kinds.size > 1 && `There were ${kinds.size} kinds of question${kinds.size <= 6 ? `: ${listed(counts)}` : ""}.`,
    `The first was "${shown}"${options}.`,
  );
}

/** Whether a mind works before it answers is up to the prompt, so an author's own is given whole. */
function askedWords({ prompts, answerWith }: Talk): string {
  return prompts?.alone
    ? `Its prompt was "${oneLine(prompts.alone)}", and whatever working it wrote was part of its reply.`
    : `It was asked for ${ANSWER_KINDS[answerWith].asked} first, with no working, and then for a short reason.`;
}

function readingWords({ answerWith, reader, answerPattern }: Plan): string {
  const ours =
    answerWith === "number"
      ? "the number that it last gave as its answer, in a box, after a label or in so many words"
      : "the option that it last labelled as its answer, or else one that it plainly declared";
  const rule = answerPattern ? `the first group of its last match of the pattern "${answerPattern}"` : ours;
  return `A program (reader ${reader}) took as a reply's vote ${rule}; in doubt, the vote was missing.`;
}

function designOf(study: Study, studies: Study[], score: Score): string[] {
  const { plan, decision, fingerprint } = study;
  const scored = plan.crowds.filter(({ name }) => Object.hasOwn(score.crowds, name));
  const probes = scored.filter((crowd) => usesKey(plan, crowd)).map(({ name }) => name);
  const crowds = scored.map((crowd) => {
    const calibration =
      crowd.calibration &&
      `, with a ${isStandIn(crowd.calibration) ? "stand-in " : ""}calibration of ${whole(crowd.calibration.bytes)} bytes`;
    return `${crowd.name} (${describeMinds(crowd)}${calibration ?? ""}${isControl(crowd) || crowd.talk ? `; ${isControl(crowd) ? "a control in which " : ""}each mind ${describeTalk(plan, crowd)}` : ""})`;
  });
  const places = placesOf(sourcesOf(studies));
  return texts(
    `We used ${listed(distinct(studies.map((run) => describeQuestions(run.plan.questions))))}.`,
    ...taskWords(study),
    `The questions were put to ${counted(crowds.length, "crowd")}: ${listed(crowds)}.`,
    decision &&
      `A pilot, in which ${decision.right} of ${decision.answers} answers were right, set passages of ${decision.words} words and lists of ${decision.numbers} numbers.`,
    `In round 0, each mind answered alone. ${askedWords(plan)}`,
    `It then answered again in ${counted(plan.rounds, "round")} of talk, in which it ${talkWords(plan, !!plan.memory)}`,
    plan.prompts?.talk && `The prompt in talk was "${oneLine(plan.prompts.talk)}".`,
    scored.some((crowd) => talkOf(plan, crowd).order !== plan.order) &&
      "Where a crowd is listed with another order, it heard in that one.",
    ...scored.map((crowd) => ownTalkWords(plan, crowd)),
    probes.length > 0 && `${probes.length > 1 ? "Each of crowds" : "Crowd"} ${listed(probes)} ${USES_KEY}.`,
    readingWords(plan),
    places.length > 0 && `Calls were answered by ${listed(places)}.`,
    ...samplingOf(study),
    `The plan was frozen before the first pilot or test call (fingerprint ${fingerprint?.slice(0, 12)}).`,
  );
}

/** A paragraph to paste into a paper. */
export function methodsOf({ score, studies }: Finished): string {
  const [study] = studies;
  const crowds = Object.values(score.crowds);
  const { bootstrap } = score.rules;
  const each = (figure: (own: CrowdScore) => number): string =>
    either(distinct(crowds.map(figure).sort((one, other) => one - other)).map(whole));
  const runs = Math.max(...crowds.map((own) => own.runs));
  const shared = study?.plan.crowds.some(({ startFrom }) => startFrom)
    ? ", if a shared round 0 is counted in each of its crowds"
    : "";
  return texts(
    score.simulated &&
      "Some or all of the minds were simulated, so these results are no evidence about language models.",
    ...Object.entries(score.predictions).map(([name, own]) => describePrediction(name, own)),
    describeMultiplicity(score.predictions),
    ...(study
      ? designOf(study, studies, score)
      : [
          `We scored a table of votes from ${counted(crowds.length, "crowd")} of ${each(({ minds }) => minds)} minds, on ${each(({ questions }) => questions)} questions, over ${each(({ rounds }) => rounds.length)} rounds, the first of them without talk. The table does not say how the votes were made.`,
        ]),
    runs > 1 && `Each question's figures were averaged over its ${runs} runs.`,
    `A crowd's answer was its plurality, and a tie scored the chance that a random pick among the tied answers is right.`,
    `A crowd was unanimous where two or more minds voted, and all who voted agreed.`,
    score.h4 &&
      `A mind caved where it began right, against a wrong plurality of the other minds, and ended on a wrong vote.`,
    `${whole(sumOf(crowds, ({ missing }) => missing.events))} of ${whole(sumOf(crowds, ({ missing }) => missing.cases))} votes were missing${shared}.`,
    `Intervals for the verdicts and for all differences are 95% percentile intervals from ${whole(bootstrap.resamples)} resamples of the questions (seed ${bootstrap.seed}); those for exploratory shares are Wilson's, clustered by question.`,
    describeComparisons(score),
    score.cost && `In all there were ${describeCost(score.cost)}`,
    score.cost && score.cost.probes > 0 && PROBES,
    ...(score.caveats ?? []),
  ).join(" ");
}
