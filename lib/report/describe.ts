// A study's crowds, in words.
import { isControl, type Calibration, type Crowd, type Hearing } from "../debate/design.js";
import { groupBy } from "../lists.js";
import { listed, whole } from "../phrases.js";
import { isAmendment, type Study } from "../study/study.js";

/** Half the size of the registered calibration. */
const LEAST_REAL_BYTES = 85_000;

const HEARS: Record<Hearing, string> = {
  everyone: "everyone",
  ring: "its two neighbours in a ring",
  star: "the hub of a star, which hears everyone",
  self: "only its own last answer",
  nothing: "nothing",
};

/** Declared as one, or far too short to be the registered calibration. */
export function isStandIn({ standIn, bytes }: Calibration): boolean {
  return standIn === true || bytes < LEAST_REAL_BYTES;
}

export function describeCalibration(calibration: Calibration | undefined): string {
  if (!calibration) return "none";
  if (!calibration.sha256) return "a file that is not there yet";
  return `${isStandIn(calibration) ? "a stand-in" : "a file"} of ${whole(calibration.bytes)} bytes, SHA-256 ${calibration.sha256.slice(0, 12)}…`;
}

export function describeMinds({ minds }: Crowd): string {
  const byModel = groupBy(minds, ({ model, simulate }) => (simulate ? `${model} (simulated)` : model));
  return listed([...byModel].map(([model, own]) => (own.length > 1 ? `${own.length} × ${model}` : model)));
}

export function describeTalk({ hears, startFrom, planted }: Crowd): string {
  const among = planted ? `, among ${planted.seats.length} planted ${planted.answer}` : "";
  return `hears ${HEARS[hears]}${among}${startFrom ? `; round 0 is ${startFrom}'s` : ""}`;
}

/** Why a crowd's results are exploratory, or undefined for one of the registered three. */
export function whyExploratory(study: Study, crowd: Crowd): string | undefined {
  const time = study.record.amendments.find((made) => made.crowd.name === crowd.name)?.time;
  if (isAmendment(study, crowd)) return `added as an amendment${time ? ` on ${time.slice(0, 10)}` : ""}`;
  if (isControl(crowd)) return "a control, outside the pre-registration";
  return ["A", "B", "C"].includes(crowd.name) ? undefined : "not one of the registered crowds";
}
