// How today's study file differs from the plan that was frozen. All of a plan is compared, but for what is named here.
import diff from "microdiff";
import { BLANK } from "../../lib/ask/providers/secrets.js";
import type { Crowd, Talk } from "../../lib/debate/design.js";
import { quoted } from "../../lib/errors.js";
import { isSame } from "../../lib/hash.js";
import { byName } from "../../lib/lists.js";
import { fieldName } from "../../lib/schemas.js";
import type { Plan } from "../../lib/study/plan.js";
import { ABSENT_CALIBRATION } from "./crowds.js";
import type { StudyFile } from "./schema.js";
import { settingsAt, valueIn } from "./settings.js";

/** Wording and resolved fields belong to the release that froze the plan, and are replayed from it. */
const RELEASES_OWN = { reader: undefined, templates: undefined, bootstrap: undefined, interval: undefined };

/** The settings in which a crowd's talk differs from the study's. */
function ownSettings(plan: Plan, talk: Talk = plan): object {
  const own = [...settingsAt("talk"), ["prompts", undefined] as const]
    .filter(([name]) => !isSame(valueIn(talk, name), valueIn(plan, name)))
    .map(([name, row]): [string, unknown] => [name, valueIn(talk, name) ?? row?.default]);
  return Object.fromEntries(own);
}

function choices(plan: Plan, crowds: Crowd[], file: StudyFile, isAbsent: (name: string) => boolean): object {
  const crowdChoices = (crowd: Crowd): object => {
    const { name, minds, calibration, planted, talk, protocol, judge, ...rest } = crowd;
    return {
      ...rest,
      ...ownSettings(plan, talk),
      minds: minds.map((mind) => ({ ...mind, request: undefined })),
      judge: judge && { ...judge, request: undefined },
      // Its text may change. What it asks is checked when it runs.
      protocol: protocol && "a function",
      calibration: calibration && isAbsent(name) ? { standIn: calibration.standIn } : calibration,
      planted: planted && { ...planted, reasons: file.crowds[name]?.planted?.reasons && planted.reasons },
    };
  };
  const sample = "sample" in plan.questions ? plan.questions.sample : undefined;
  const questions = {
    ...plan.questions,
    generator: undefined,
    fields: undefined,
    sample: sample && { ...sample, file: undefined },
  };
  const chosen = { ...plan, ...RELEASES_OWN, questions, crowds: byName(crowds, crowdChoices) };
  return JSON.parse(JSON.stringify(chosen)) as object;
}

/** Each plan comes with its amendments among its crowds. A crowd that only `now` has is no change: it is the next amendment. */
export function changesFrom(frozen: Plan, now: Plan, file: StudyFile): string[] {
  const kept = now.crowds.filter(({ name }) => frozen.crowds.some((crowd) => crowd.name === name));
  const isAbsent = (name: string): boolean =>
    kept.some((crowd) => crowd.name === name && crowd.calibration?.sha256 === ABSENT_CALIBRATION.sha256);
  const was = choices(frozen, frozen.crowds, file, isAbsent);
  const is = choices(now, kept, file, isAbsent);
  // Of a value that was taken for a key, the plan holds nothing to compare.
  const changes = diff(was, is, { cyclesFix: false }).filter(
    (change) => change.type !== "CHANGE" || change.oldValue !== BLANK,
  );
  return changes.map((change) => {
    const old = quoted(change.type === "CREATE" ? undefined : change.oldValue);
    return `${fieldName(change.path)}: ${change.type === "REMOVE" ? "is now gone" : `was ${old}, is now ${quoted(change.value)}`}`;
  });
}
