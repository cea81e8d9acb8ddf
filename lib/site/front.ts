// The front page: the claim, and for each study its headline chart, verdicts and cost.
import { listed } from "../phrases.js";
import { describeRate } from "../report/criteria.js";
import { describeMinds, describeTalk, isStandIn } from "../report/describe.js";
import type { Report } from "../report/report.js";
import { estimate } from "../run/estimate.js";
import { SIMULATED_STAMP, specOf } from "../views/chart.js";
import { comparisonsTable } from "../views/controls.js";
import { bullets, html, type Html } from "../views/html.js";
import { headlineChart } from "../views/rounds.js";
import { banner, costSentence, estimateTable } from "../views/study.js";
import { verdictGrid } from "../views/verdicts.js";
import { POWER, type Contents, type Part } from "./contents.js";
import { figure } from "./figure.js";
import { downloads, pageHtml, pagesOf } from "./page.js";

function crowdsKey({ results }: Part): Html {
  const lines = (results.study?.plan.crowds ?? []).map((crowd) => {
    const calibration = crowd.calibration && `, with a ${isStandIn(crowd.calibration) ? "stand-in " : ""}calibration`;
    return html`<strong>${crowd.name}</strong>: ${describeMinds(crowd)}${calibration}; ${describeTalk(crowd)}.`;
  });
  return bullets(lines, "key");
}

function adoptions({ crowds }: Report): Html {
  const rates = Object.entries(crowds).flatMap(([name, { planted }]) =>
    planted ? `${describeRate(planted.adopted)} in ${name}` : [],
  );
  const lead = html`<strong>Among planted minds</strong> (exploratory), H1 to H3 don't apply.`;
  return html`${rates.length > 0 && html`<p>${lead} Members that began elsewhere and ended on the planted option: ${listed(rates)}.</p>`}`;
}

async function findings({ report }: Part): Promise<Html> {
  const chart = headlineChart({ crowds: report.crowds });
  return html`<div class="findings">
    <div>
      ${chart.rows.length > 0 && (await figure(specOf(chart, report.simulated ? SIMULATED_STAMP : undefined)))}
      ${
        report.comparisons.length > 0 &&
        html`<p><strong>Is it the crowd?</strong> Each crowd minus its control, with 95% intervals.</p>
          ${comparisonsTable(report.comparisons)}`
      }
    </div>
    <div>${verdictGrid(report)}${costSentence(report)}${adoptions(report)}</div>
  </div>`;
}

async function section(part: Part): Promise<Html> {
  const { results } = part;
  const links = pagesOf(part).map(
    ({ file, label }, index) => html`${index > 0 && " · "}<a href="${file}">${label}</a>`,
  );
  return html`<section>
    ${banner(results)}
    ${results.unfinished && results.study ? estimateTable(estimate(results.study)) : await findings(part)}
    ${crowdsKey(part)}
    <p class="onward">Read this study: ${links}. ${downloads(part)}</p>
  </section>`;
}

export async function frontPage(contents: Contents): Promise<string> {
  const title = "Do minds that talk become more right, or only more alike?";
  const body = html`<main>
    <h1>${title}</h1>
    <p class="claim">
      The claim: <strong>coupling buys consensus, not correctness.</strong> Language models answer a question alone,
      then hear one another and answer again. Four predictions, H1 to H4, were fixed in advance.
    </p>
    ${await Promise.all(contents.map(section))}
    <p>
      An inconclusive verdict may only mean that there were too few questions. Simulated minds show
      <a href="${POWER.page}">what this design could detect</a>.
    </p>
  </main>`;
  return pageHtml(contents, { file: "index.html", title, kind: "front", body });
}
