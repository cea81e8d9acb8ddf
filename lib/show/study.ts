// Says which study a notebook is about, and who is in its crowds.
import { checkArgument, STUDY } from "../arguments.js";
import { withoutPath } from "../ask/providers/names.js";
import type { Calibration } from "../ask/providers/request.js";
import { isStandIn, seatsOf, type Mind } from "../debate/design.js";
import { distinct, groupBy, texts } from "../lists.js";
import { listed, withFullStop } from "../phrases.js";
import { isSimulated, studyOf, type Study, type StudyOrVotes } from "../study/study.js";
import { whyUnfinished } from "../study/unfinished.js";
import { html, type Html } from "./html.js";
import { table } from "./table.js";

export const SIMULATED_MINDS =
  "SIMULATED: some or all of these minds are simulated, so this is no evidence about language models.";

export function bannerOf(title: string, about: string, warning?: string): Html {
  return html`<div class="banner"><p><strong>${title}</strong> ${about}</p>${warning && html`<p class="warning"><strong>${warning}</strong></p>`}</div>`;
}

export function describeModels(models: string[]): string {
  return listed(
    [...groupBy(models, String)].map(([model, { length }]) => (length > 1 ? `${length} × ${model}` : model)),
  );
}

export function modelOf({ model, simulate }: Mind): string {
  return withoutPath(model) + (simulate ? " (simulated)" : "");
}

/** Says whose results follow. */
export function studyBanner(studyOrVotes: StudyOrVotes): Html {
  const study = studyOf(studyOrVotes);
  const models = study && `The minds are ${listed(distinct(study.plan.crowds.flatMap(seatsOf).map(modelOf)))}.`;
  const about = texts(isSimulated(studyOrVotes) && SIMULATED_MINDS, models).join(" ");
  return bannerOf(withFullStop(study?.title ?? "A table of votes"), about, whyUnfinished(studyOrVotes));
}

/** A table of a study's crowds, and who their minds are. */
export function crowdsTable(study: Study): Html {
  checkArgument("crowdsTable takes", STUDY, study);
  const rows = study.plan.crowds.map(({ name, minds, calibration }) => ({
    crowd: name,
    minds: describeModels(minds.map(modelOf)) + (calibration ? `, ${withCalibration(calibration)}` : ""),
    simulated: isSimulated(study),
  }));
  return table(rows, "Crowds");
}

export function withCalibration(calibration: Calibration): string {
  return `with a ${isStandIn(calibration) ? "stand-in " : ""}calibration`;
}
