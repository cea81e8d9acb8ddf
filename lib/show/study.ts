// Which study this is, and who is in it.
import { checkArgument, STUDY } from "../arguments.js";
import { isAmendment, isSimulated, type Study, type StudyOrVotes } from "../study/study.js";
import { whyUnfinished } from "../study/unfinished.js";
import { describeCrowd, headingOf } from "./describe.js";
import { html, type Html } from "./html.js";
import { sheetOf, type Sheet } from "./sheet.js";
import { sheetView } from "./table.js";

export function bannerOf(title: string, about: string, warning?: string): Html {
  return html`<div class="banner"><p><strong>${title}</strong> ${about}</p>${warning && html`<p class="warning"><strong>${warning}</strong></p>`}</div>`;
}

export function banner(studyOrVotes: StudyOrVotes, tellsUnfinished = true): Html {
  return bannerOf(...headingOf(studyOrVotes), tellsUnfinished ? whyUnfinished(studyOrVotes) : undefined);
}

/** What every table of a study is stamped by. */
export function marksOf(study: Study): { simulated: boolean; draft: boolean } {
  return { simulated: isSimulated(study), draft: study.plan.draft === true };
}

export function crowdsSheet(study: Study): Sheet {
  const rows = study.plan.crowds.map((crowd) => {
    const { minds, hears, role } = describeCrowd(study, crowd);
    const added = isAmendment(study, crowd) ? ", added as an amendment" : "";
    return { crowd: crowd.name, minds, "what each hears": hears, role: role + added, ...marksOf(study) };
  });
  return sheetOf("Crowds", rows);
}

/** A table of a study's crowds: who their minds are, and what they hear. */
export function crowdsTable(study: Study): Html {
  checkArgument("crowdsTable takes", STUDY, study);
  return sheetView(crowdsSheet(study));
}
