// Which crowds carry a private calibration, and so may quote it in their replies.
import type { Crowd } from "../../lib/debate/design.js";
import type { Study } from "../study.js";

/** The SHA-256 of data/local/stand-in.md, which is this project's own. */
export const OUR_STAND_IN = "cb2923c44cba9e5940028ea2078c65ebf32187b8ad4377a016061c471cd33df3";

/** A crowd that takes over another's replies has its calibration too, so this covers all who hear them. */
export function isPrivate(study: Study, { calibration }: Crowd): boolean {
  return !!calibration && ![OUR_STAND_IN, ...(study.setup?.publicCalibrations ?? [])].includes(calibration.sha256);
}
