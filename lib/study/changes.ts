// How today's study file differs from the plan that was frozen.
import type { Crowd } from "../debate/design.js";
import { quoted } from "../errors.js";
import { distinct, isObject, range } from "../lists.js";
import { ABSENT_CALIBRATION } from "./crowds.js";
import { fieldName, type Path } from "./file.js";
import type { Plan } from "./plan.js";
import type { StudyFile } from "./schema.js";

function differences(was: unknown, now: unknown, path: Path): string[] {
  if (isObject(was) && isObject(now)) {
    return distinct([...Object.keys(was), ...Object.keys(now)]).flatMap((key) =>
      differences(was[key], now[key], [...path, key]),
    );
  }
  if (Array.isArray(was) && Array.isArray(now) && was.some(isObject)) {
    if (was.length !== now.length) return [`${fieldName(path)}: was ${was.length} of them, is now ${now.length}`];
    return range(was.length).flatMap((index) => differences(was[index], now[index], [...path, index]));
  }
  if (JSON.stringify(was) === JSON.stringify(now)) return [];
  return [
    now === undefined
      ? `${fieldName(path)}: is now gone`
      : `${fieldName(path)}: was ${quoted(was)}, is now ${quoted(now)}`,
  ];
}

/** Only what the user chose. Wording and resolved fields belong to the release that froze the plan, and are replayed from it. */
function choices(plan: Plan, crowds: Crowd[], file: StudyFile, isAbsent: (name: string) => boolean): unknown {
  const crowdChoices = ({ name, minds, calibration, planted, ...rest }: Crowd): [string, unknown] => [
    name,
    {
      ...rest,
      minds: minds.map((mind) => ({ ...mind, request: undefined })),
      calibration: calibration && isAbsent(name) ? { standIn: calibration.standIn } : calibration,
      planted: planted && { ...planted, reasons: file.crowds[name]?.planted?.reasons && planted.reasons },
    },
  ];
  const { rounds, instruction, answerWith, thresholds, h4, pilot, questions } = plan;
  return {
    ...{ rounds, instruction, answerWith, thresholds, h4, pilot },
    questions: { ...questions, generator: undefined },
    crowds: Object.fromEntries(crowds.map(crowdChoices)),
  };
}

/** Each plan comes with its amendments among its crowds. A crowd that only `now` has is no change: it is the next amendment. */
export function changesFrom(frozen: Plan, now: Plan, file: StudyFile): string[] {
  const kept = now.crowds.filter(({ name }) => frozen.crowds.some((crowd) => crowd.name === name));
  const isAbsent = (name: string): boolean =>
    kept.some((crowd) => crowd.name === name && crowd.calibration?.sha256 === ABSENT_CALIBRATION.sha256);
  return differences(choices(frozen, frozen.crowds, file, isAbsent), choices(now, kept, file, isAbsent), []);
}
