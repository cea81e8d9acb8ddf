// An estimate and a verification, as plain text.
import type { Estimate, Spending } from "../../extras/estimate/estimate.js";
import type { Verification } from "../../extras/verify/verify.js";
import type { Message } from "../../lib/ask/providers/request.js";
import { isSame } from "../../lib/hash.js";
import { texts } from "../../lib/lists.js";
import { counted, dollars, listed, whole } from "../../lib/phrases.js";
import { aligned, paragraphs } from "./print.js";

/** An estimate as a table of words, with its header first. */
export function estimateRows({ crowds, probes, total }: Estimate): string[][] {
  const reuses = total.reused > 0;
  const row = ([name, own]: [string, Spending]): string[] => [
    name,
    ...[own.calls, ...(reuses ? [own.reused] : []), own.inputTokens, own.outputTokens].map(whole),
    ...[own.usd, own.cachedUsd, own.fullCapUsd].map(dollars),
  ];
  return [
    texts(
      "crowd",
      "calls",
      reuses && "reused",
      "tokens in",
      "tokens out",
      "no cache",
      "with cache",
      "no cache, full cap",
    ),
    ...Object.entries(crowds).map(row),
    row(["(probes)", probes]),
    row(["total", total]).with(1, `${whole(total.calls)} + ${probes.calls}`),
  ];
}

export function estimateText(estimate: Estimate): string {
  const { spentUsd, budget, assumptions, needs, examples } = estimate;
  const shown = (messages: Message[]): string[] =>
    messages.flatMap(({ role, content }) => [`  ${role}:`, content.replace(/^/gm, "  | ")]);
  const whose = (crowds: string[]): string => (examples.length > 1 ? `, for ${listed(crowds)}` : "");
  const calls = examples.flatMap(({ crowds, alone, talk }, index) => {
    const isNew = examples.slice(0, index).every((earlier) => !isSame(earlier.alone, alone));
    const askedSo = examples.filter((other) => isSame(other.alone, alone)).flatMap((other) => other.crowds);
    return [
      isNew ? [`The prompt in round 0${whose(askedSo)}:`, ...shown(alone)] : [],
      isSame(talk, alone)
        ? [`In later rounds${whose(crowds)}, it is round 0's again.`]
        : [`The prompt in talk, with made-up answers${whose(crowds)}:`, ...shown(talk)],
    ];
  });
  return paragraphs(...calls, aligned(estimateRows(estimate), "padStart"), [
    `Counted against the budget so far: ${dollars(spentUsd)}. Budget: ${budget === null ? "none" : dollars(budget)}.`,
    ...assumptions,
    ...needs.map((need) => `It needs ${need}.`),
  ]);
}

function trustLines({ plan, shared }: Verification): string[] {
  if (!shared) return [];
  return texts(
    "This is a shared copy, with a chain of its own. Only the original can show the following, which is taken on trust:",
    shared.withheld > 0 &&
      `  - that the votes of ${counted(shared.withheld, "withheld reply", "withheld replies")} are what their words gave`,
    shared.requests > 0 && `  - that ${counted(shared.requests, "request")} passed those words on as they were said`,
    plan &&
      shared.plan !== plan &&
      `  - that the plan differs only in a secret, an address or a path from the one with the fingerprint ${shared.plan}`,
    `  - that nothing else but secrets, addresses, paths and servers' errors differs from the record with the fingerprint ${shared.record}`,
  );
}

export function verificationText(verification: Verification): string {
  const { replies, plan, amendments, record, shared, draft, functions = {} } = verification;
  return [
    `Verified: ${whole(replies)} replies follow from the plan and from one another${shared ? ", but for what is listed below" : ""}.`,
    draft
      ? "This is a DRAFT: nothing is frozen, so its plan may have been chosen after its replies were seen."
      : `Plan fingerprint:   ${plan}`,
    ...amendments.map(
      ({ crowd, time, fingerprint }) => `Amendment:          ${fingerprint} (crowd ${crowd}, ${time.slice(0, 10)})`,
    ),
    record
      ? `Record fingerprint: ${record}`
      : "The study is unfinished, so it has no record fingerprint and no verdict.",
    ...Object.entries(functions).map(
      ([crowd, changes]) =>
        `Crowd ${crowd}'s calls follow from its recorded turns. Only running its notebook again shows that its protocol chose those.` +
        changes.map((time) => ` Its text changed on ${time.slice(0, 10)}.`).join(""),
    ),
    ...trustLines(verification),
  ].join("\n");
}
