// How numbers and lists read in sentences, the same in every locale.

export function whole(count: number): string {
  return Math.round(count).toLocaleString("en-US");
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${whole(count)} ${count === 1 ? one : many}`;
}

/** A share of 1 as a percentage, with a decimal only where it has one. */
export function percent(share: number | null): string {
  return share === null ? "n/a" : `${Number((100 * share).toFixed(1))}%`;
}

/** A difference of shares, in signed percentage points. */
export function points(difference: number | null): string {
  if (difference === null) return "n/a";
  const size = Math.abs(100 * difference).toFixed(1);
  return size === "0.0" ? size : `${difference > 0 ? "+" : "−"}${size}`;
}

export function span({ low, high }: { low: number | null; high: number | null }): string {
  return low === null ? "no interval" : `${points(low)} to ${points(high)}`;
}

export function dollars(usd: number | null): string {
  if (usd === null) return "unknown";
  return `$${usd > 0 && usd < 0.1 ? Number(usd.toPrecision(2)).toFixed(Math.ceil(1 - Math.log10(usd))) : usd.toFixed(2)}`;
}

export function listed(items: readonly string[], type: "conjunction" | "disjunction" = "conjunction"): string {
  return new Intl.ListFormat("en-GB", { type }).format(items);
}
