// Which study this is, who is in it, and what it has still to spend.
import { isControl, usesKey, type Crowd } from "../debate/plan.js";
import { requireKind, STUDY } from "../options.js";
import { dollars, whole } from "../phrases.js";
import type { Estimate, Spending } from "../study/estimate.js";
import { isAmendment, type Study } from "../study/study.js";
import { isSimulated, whyUnfinished, type Subject } from "../study/subject.js";
import { grid, html, stamp, withSheet, type Html } from "./html.js";
import { describeCalibration, describeMinds, describeTalk, headingOf } from "./words/describe.js";

export function bannerOf(title: string, about: string, warning?: string): Html {
  return html`<div class="banner"><p><strong>${title}.</strong> ${about}</p>${warning && html`<p class="warning"><strong>${warning}</strong></p>`}</div>`;
}

export function banner(subject: Subject, tellsUnfinished = true): Html {
  return bannerOf(...headingOf(subject), tellsUnfinished ? whyUnfinished(subject) : undefined);
}

function roleOf(study: Study, crowd: Crowd): string {
  const role = isControl(crowd) ? "control" : usesKey(study.plan, crowd) ? "probe" : "debate";
  return isAmendment(study, crowd) ? `${role}, added as an amendment` : role;
}

/** A table of a study's crowds: their minds, their calibrations, and what they hear. */
export function crowdsTable(study: Study): Html {
  requireKind("crowdsTable takes", STUDY, study);
  const { crowds } = study.plan;
  const columns = Object.entries({
    crowd: crowds.map(({ name }) => name),
    minds: crowds.map(describeMinds),
    calibration: crowds.map(({ calibration }) => describeCalibration(calibration)),
    "each mind": crowds.map((crowd) => describeTalk(study.plan, crowd)),
    role: crowds.map((crowd) => roleOf(study, crowd)),
  }).filter(([name, cells]) => name !== "calibration" || cells.some((cell) => cell !== "none"));
  const header = columns.map(([name]) => name);
  const rows = crowds.map((_, row) => columns.map(([, cells]) => cells[row]));
  const simulated = isSimulated(study);
  return withSheet(html`${stamp(simulated)}${grid(header, rows)}`, { caption: "Crowds", header, rows, simulated });
}

/** An estimate as a table of words, with its header first. */
export function estimateRows({ crowds, probes, total }: Estimate): string[][] {
  const reuses = total.reused > 0;
  const row = ([name, own]: [string, Spending]): string[] => [
    name,
    ...[own.calls, ...(reuses ? [own.reused] : []), own.inputTokens, own.outputTokens].map(whole),
    ...[own.usd, own.cachedUsd, own.fullCapUsd].map(dollars),
  ];
  return [
    [
      "crowd",
      "calls",
      ...(reuses ? ["reused"] : []),
      "tokens in",
      "tokens out",
      "no cache",
      "with cache",
      "no cache, full cap",
    ],
    ...Object.entries(crowds).map(row),
    row(["(probes)", probes]),
    row(["total", total]).with(1, `${whole(total.calls)} + ${probes.calls}`),
  ];
}
