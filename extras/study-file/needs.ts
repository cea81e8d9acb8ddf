// What a study lacks before it can make calls. All of it is named at once, before the first call.
import { relative } from "node:path";
import type { Crowd } from "../../lib/debate/design.js";
import { distinct, texts } from "../../lib/lists.js";
import { needsOfCrowds } from "../../lib/study/live-run.js";
import { accessOf, unfrozenCrowds } from "../../lib/study/study.js";
import { setupOf, type Study } from "../study.js";
import { unfilledIn } from "./talk.js";

export function unmetNeeds(study: Study, crowds: Crowd[], budget?: number): string[] {
  const { path } = setupOf(study).folder;
  const needs = crowds.flatMap((crowd) => {
    const { calibration } = accessOf(study, crowd);
    const isAbsent = calibration && !calibration.text;
    const unfilled = unfrozenCrowds(study).includes(crowd) && unfilledIn(study.plan, crowd);
    return texts(
      ...needsOfCrowds(study, [crowd], budget),
      unfilled && `other words in crowd ${crowd.name}'s ${unfilled}`,
      isAbsent &&
        `crowd ${crowd.name}'s calibration: put its text in ${relative(path, calibration.path)} (relative to study.yaml)`,
    );
  });
  return distinct(needs);
}
