// What a call cost, and the most that the next one can cost.

/** Dollars per million tokens. */
export interface Price {
  input: number;
  cachedInput: number;
  /** For tokens that the service says it wrote to its cache. */
  cacheWrite?: number;
  output: number;
}

/** Tokens read from the cache, and those written to it, are part of `input`. */
export interface Usage {
  input: number;
  cached: number;
  written?: number;
  output: number;
}

export interface Bill {
  usage?: Usage;
  /** The provider's own figure, in dollars. */
  charged?: number;
}

export function isFree(price: Price): boolean {
  return price.input + price.cachedInput + (price.cacheWrite ?? 0) + price.output === 0;
}

/** What OpenAI and Anthropic charge for a write to the cache, as a multiple of the price of input. */
const CACHE_WRITE_MARK_UP = 1.25;

export function priceOf({ input, cached, written = 0, output }: Usage, price: Price): number {
  const { cacheWrite = CACHE_WRITE_MARK_UP * price.input } = price;
  const prompt = (input - cached - written) * price.input + cached * price.cachedInput + written * cacheWrite;
  return (prompt + output * price.output) / 1e6;
}

/** Rounds away the floating-point error that builds up in a sum of many small charges. */
export function roundedUsd(usd: number): number {
  return Number(usd.toPrecision(12));
}

/** The most tokens that a chat template adds around the first two messages. */
const TEMPLATE_TOKENS = 100;

/** One model's price, corrected by what its provider is seen to charge. */
export class Tariff {
  private markUp = 1;
  private dearestPerToken = 0;

  constructor(private readonly price: Price | undefined) {}

  /**
   * What a call cost: the provider's own figure if it gave one, and otherwise its tokens times the price. Null is
   * unknown.
   */
  costOf({ usage, charged }: Bill): number | null {
    if (charged !== undefined) return charged;
    if (!this.price) return null;
    return isFree(this.price) ? 0 : usage ? roundedUsd(priceOf(usage, this.price)) : null;
  }

  /**
   * The most that a call can cost. No token is shorter than a byte, so the bytes that are sent limit the input tokens.
   */
  most(bytes: number, cap: number): number {
    const usage = { input: bytes + TEMPLATE_TOKENS, cached: 0, output: cap };
    const { price } = this;
    const listed = price ? Math.max(priceOf(usage, price), priceOf({ ...usage, written: usage.input }, price)) : 0;
    return Math.max(this.markUp * listed, this.dearestPerToken * (usage.input + cap));
  }

  /** Prices go out of date. If a provider charges more than the given price, later calls reserve more. */
  learn({ usage, charged }: Bill, bytes: number): void {
    if (!charged) return;
    const listed = usage && this.price ? priceOf({ ...usage, cached: 0 }, this.price) : 0;
    if (listed > 0) this.markUp = Math.max(this.markUp, charged / listed);
    else
      this.dearestPerToken = Math.max(this.dearestPerToken, charged / (usage ? usage.input + usage.output + 1 : bytes));
  }
}
