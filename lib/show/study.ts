// Which study this is, and who is in it.
import { requireKind, STUDY } from "../options.js";
import { isAmendment, type Study } from "../study/study.js";
import { isSimulated, whyUnfinished, type Subject } from "../study/results/subject.js";
import { html, sheetView, type Html } from "./html.js";
import { sheetOf, type Sheet } from "./sheet.js";
import { designOf, headingOf } from "./words/describe.js";

export function bannerOf(title: string, about: string, warning?: string): Html {
  return html`<div class="banner"><p><strong>${title}</strong> ${about}</p>${warning && html`<p class="warning"><strong>${warning}</strong></p>`}</div>`;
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
