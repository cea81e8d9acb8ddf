// H1 to H4, as four predictions, and the rules that they are scored under.
import * as z from "zod";
import type { Vote } from "../debate/votes.js";
import { CrowdsError } from "../errors.js";
import { at } from "../lists.js";
import { MAX_UNREAD, REGISTERED } from "../registered.js";
import { fraction, settingsObject, share, text } from "../schemas.js";
import type { Rules } from "../study/plan.js";
import { givenBootstrap } from "./bootstrap.js";
import type { Claim } from "./claims.js";
import { crowdNamed, hasPlanted, requireCrowd, type CrowdPolls } from "./polls.js";

/** H1 to H3 for one crowd. They are not scored for a crowd that has planted minds, or in which no member voted. */
export function claimsFor(polls: CrowdPolls, rules: Rules): Record<"h1" | "h2" | "h3", Claim> | undefined {
  if (hasPlanted(polls) || polls.size === 0) return undefined;
  const { name: crowd, rounds } = polls;
  const { h1, h2, h3 } = rules.thresholds;
  return {
    h1: {
      says: "Talk ends in agreement.",
      of: { crowd, measure: "unanimity" },
      holds: { above: h1.holds },
      fails: { below: h1.fails },
      judgedBy: "share",
    },
    h2: {
      says: "Talk brings no gain in accuracy.",
      of: { crowd, measure: "accuracy" },
      minus: { crowd, measure: "accuracy", round: at(rounds, 0) },
      holds: { below: h2.holds },
      fails: { above: h2.fails },
      judgedBy: "percentile",
    },
    h3: {
      says: "A wrong first answer stays wrong.",
      of: { crowd, measure: "stillWrong" },
      holds: { above: h3.holds },
      fails: { below: h3.fails },
      judgedBy: "share",
    },
  };
}

/**
 * H4. By default it compares crowds C and A, and there is no H4 if either is absent. Crowds that the user names must
 * exist.
 */
export function h4For(crowds: CrowdPolls[], { h4 }: Rules): Required<Claim> | undefined {
  const find = h4.join() === REGISTERED.h4.join() || crowds.length === 0 ? crowdNamed : requireCrowd;
  const [first, second] = h4.map((name) => find(crowds, name)?.name);
  if (first === undefined || second === undefined) return undefined;
  if (first === second) throw new CrowdsError("H4 needs two different crowds.");
  return {
    says: "The first crowd caves less to a wrong plurality.",
    of: { crowd: first, measure: "caving" },
    minus: { crowd: second, measure: "caving" },
    holds: { below: 0 },
    fails: { above: 0 },
    judgedBy: "percentile",
  };
}

/** Rules that a caller puts in place of those that were fixed in advance. */
export interface GivenRules {
  /** As fractions of 1, such as `{ h1: { holds: 0.9, fails: 0.7 } }`. */
  thresholds?: Partial<Rules["thresholds"]>;
  bootstrap?: Partial<Rules["bootstrap"]>;
  h4?: [string, string];
  /** The share of a crowd's replies in one round that may be unread: 0.1 by default. */
  maxUnread?: number;
}

const band = settingsObject({ holds: fraction, fails: fraction }).refine(
  ({ holds, fails }) => fails <= holds,
  "must not have `fails` above `holds`",
);
export const twoCrowds = z.tuple([text, text], { error: "must be two crowds, as in [C, A]" });

export const givenRules = settingsObject({
  thresholds: settingsObject({ h1: band, h2: band, h3: band }).partial(),
  bootstrap: givenBootstrap,
  h4: twoCrowds,
  maxUnread: share,
}).partial();

/**
 * The rules for a table of votes are the registered ones. Only a stricter limit on unread replies may come with the
 * table.
 */
export function rulesOfTable(votes: readonly Vote[]): Rules {
  return {
    ...REGISTERED,
    maxUnread: votes.reduce((least, { maxUnread = least }) => Math.min(least, maxUnread), MAX_UNREAD),
  };
}

export function rulesFor(fixed: Rules, given: GivenRules): Required<Rules> {
  const { h4 = fixed.h4, maxUnread = fixed.maxUnread ?? MAX_UNREAD } = given;
  const thresholds = { ...fixed.thresholds, ...given.thresholds };
  return { thresholds, bootstrap: { ...fixed.bootstrap, ...given.bootstrap }, h4, maxUnread };
}
