import { dollars, whole } from "../phrases.js";
import type { Estimate, Spending } from "../run/estimate.js";

/** An estimate as a table of words, with its header first. */
export function estimateRows({ crowds, probes, total }: Estimate): string[][] {
  const row = ([name, { calls, inputTokens, outputTokens, usd, cachedUsd, fullCapUsd }]: [
    string,
    Spending,
  ]): string[] => [
    name,
    ...[calls, inputTokens, outputTokens].map(whole),
    ...[usd, cachedUsd, fullCapUsd].map(dollars),
  ];
  return [
    ["crowd", "calls", "tokens in", "tokens out", "no cache", "with cache", "no cache, full cap"],
    ...Object.entries(crowds).map(row),
    row(["(probes)", probes]),
    row(["total", total]).with(1, `${whole(total.calls)} + ${probes.calls}`),
  ];
}
