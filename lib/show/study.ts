// Which study this is, who is in it, and what it has still to spend.
import { requireKind, STUDY } from "../options.js";
import { dollars, whole } from "../phrases.js";
import type { Estimate, Spending } from "../study/estimate.js";
import { isAmendment, type Study } from "../study/study.js";
import { isSimulated, whyUnfinished, type Subject } from "../study/subject.js";
import { html, sheetView, type Html } from "./html.js";
import { sheetOf, type Sheet } from "./sheet.js";
import { designOf, headingOf } from "./words/describe.js";

export function bannerOf(title: string, about: string, warning?: string): Html {
  return html`<div class="banner"><p><strong>${title}.</strong> ${about}</p>${warning && html`<p class="warning"><strong>${warning}</strong></p>`}</div>`;
}

export function banner(subject: Subject, tellsUnfinished = true): Html {
  return bannerOf(...headingOf(subject), tellsUnfinished ? whyUnfinished(subject) : undefined);
}

/** What every table of a study is stamped by. */
export function marksOf(study: Study): { simulated: boolean; draft: boolean } {
  return { simulated: isSimulated(study), draft: study.plan.draft === true };
}

export function crowdsSheet(study: Study): Sheet {
  const rows = study.plan.crowds.map((crowd) => {
    const { minds, hears, role } = designOf(study, crowd);
    const added = isAmendment(study, crowd) ? ", added as an amendment" : "";
    return { crowd: crowd.name, minds, "what each hears": hears, role: role + added, ...marksOf(study) };
  });
  return sheetOf("Crowds", rows);
}

/** A table of a study's crowds: who their minds are, and what they hear. */
export function crowdsTable(study: Study): Html {
  requireKind("crowdsTable takes", STUDY, study);
  return sheetView(crowdsSheet(study));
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
