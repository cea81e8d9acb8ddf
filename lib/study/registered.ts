// Sets up the registered study on models of your choice, with no study.yaml.
import type { GivenModel } from "../ask/model.js";
import { resolveModelOnServer } from "../ask/providers/settings.js";
import type { Crowd } from "../debate/design.js";
import { registeredTalk } from "../debate/prompts.js";
import { READER } from "../debate/reading/reply.js";
import { bytesIn, sha256 } from "../hash.js";
import { GENERATOR } from "../questions/generate.js";
import { REGISTERED } from "../registered.js";
import { Secret } from "../secret.js";
import { reload, studyCache } from "./open.js";
import type { Plan } from "./plan.js";
import { Study, type Access } from "./study.js";

export interface RegisteredSettings {
  /** The most dollars that the whole study may cost, across restarts. */
  budget?: number;
  /** The minds of crowds A and B, one for each seat, as `model` takes them. Crowd C has the same minds as A. */
  crowds: Record<"A" | "B", GivenModel[]>;
  /** The text that the minds of crowd C carry. Only its hash is recorded. */
  calibration: string;
}

/** The registered study, to be run in a folder. Nothing is called or written until `runDebates` is given `live: true`. */
export function registeredStudy(folder: string, { budget, crowds: given, calibration }: RegisteredSettings): Study {
  const access = new Map<string, Access>();
  const crowds = Object.entries({ A: given.A, B: given.B, C: given.A }).map(([name, settings]): Crowd => {
    const models = settings.map((one) => resolveModelOnServer(`Crowd ${name}`, one));
    const isCalibrated = name === REGISTERED.calibration.crowd;
    access.set(name, {
      routes: models.map(({ route }) => route),
      calibration: isCalibrated ? { path: "", text: new Secret(calibration) } : undefined,
    });
    return {
      name,
      minds: models.map(({ mind }, index) => ({ seat: index + 1, ...mind })),
      calibration: isCalibrated ? { sha256: sha256(calibration), bytes: bytesIn(calibration) } : undefined,
      hears: "everyone",
    };
  });
  const { rounds, thresholds, bootstrap, h4, pilot, questions } = REGISTERED;
  const plan: Plan = {
    rounds,
    thresholds,
    bootstrap,
    h4,
    pilot,
    crowds,
    ...registeredTalk("letter"),
    questions: { generator: GENERATOR, ...questions },
    reader: READER,
    interval: "sound",
  };
  const cache = studyCache(folder);
  const title = "The registered study";
  const study = new Study({
    title,
    plan,
    record: cache.read(),
    cache,
    setup: { budget, access },
  });
  reload(study);
  return study;
}
