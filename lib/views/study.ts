// Which study this is, what it cost, and how it differs from the registered one.
import { fingerprint } from "../hash.js";
import { counted, listed, whole } from "../phrases.js";
import { describeCost } from "../report/criteria.js";
import { describeCalibration, describeMinds, describeTalk, whyExploratory } from "../report/describe.js";
import { estimateRows } from "../report/estimate-rows.js";
import { healthWarnings } from "../report/health.js";
import { aboutOf, type Report } from "../report/report.js";
import type { Results } from "../report/results.js";
import type { Estimate } from "../run/estimate.js";
import { measure } from "../scoring/measures.js";
import { arrange } from "../scoring/votes.js";
import type { Study } from "../study/study.js";
import { bullets, grid, html, nothing, sentence, type Html } from "./html.js";

export function banner(results: Results): Html {
  const guessing = arrange(results.votes)
    .filter((crowd) => measure(crowd).atChance)
    .map(({ name }) => name);
  const names =
    guessing.length > 8
      ? counted(guessing.length, "crowd")
      : `${guessing.length === 1 ? "crowd" : "crowds"} ${listed(guessing)}`;
  const warning =
    results.unfinished ??
    (guessing.length > 0 &&
      `In ${names}, round 0 is no better than chance, so their verdicts say nothing about correctness.`);
  return html`<div class="banner">
    <p><strong>${results.title}.</strong> ${aboutOf(results)}</p>
    ${warning && html`<p class="warning"><strong>${warning}</strong></p>`}
  </div>`;
}

export function crowdsTable(study: Study): Html {
  const rows = study.plan.crowds.map((crowd) => [
    crowd.name,
    describeMinds(crowd),
    describeCalibration(crowd.calibration),
    describeTalk(crowd),
    whyExploratory(study, crowd) ?? "a registered role",
  ]);
  return grid(["crowd", "minds", "calibration", "each mind", "standing"], rows);
}

export function frozenPlan({ record: { frozen } }: Study): Html {
  return sentence(
    frozen
      ? html`This plan is frozen. Its fingerprint is <code>${fingerprint(frozen.plan)}</code>.`
      : "This plan is not frozen yet.",
  );
}

export function estimateTable(estimate: Estimate): Html {
  if (estimate.total.calls === 0) return sentence("Every reply is in the record, so there is nothing left to spend.");
  const [header = [], ...rows] = estimateRows(estimate);
  return html`${grid(header, rows)}${bullets([...estimate.assumptions, ...estimate.needs.map((need) => `It needs ${need}.`)])}`;
}

export function healthTable({ health = {} }: Report): Html {
  const crowds = Object.entries(health).filter(([, { replies }]) => replies > 0);
  const rows = crowds.map(([name, own]) => [
    name,
    ...[own.replies, own.unreadable, own.longReasons].map(whole),
    healthWarnings(own).join(" ") || "none",
  ]);
  return grid(["crowd", "replies", "missing votes", "reasons cut", "faults seen"], rows);
}

export function costSentence({ cost }: Report): Html {
  return sentence(cost ? `This study made ${describeCost(cost)}` : "A table of votes doesn't say what it cost.");
}

export function differencesTable({ differences }: Report): Html {
  if (!differences) return nothing("A table of votes doesn't say how it was made.");
  return grid(
    ["what", "registered", "this study"],
    differences.map(({ what, registered, here }) => [what, registered, here]),
    "stacked",
  );
}
