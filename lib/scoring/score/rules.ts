// The rules that a score is made under: those that were fixed in advance, and any that a caller puts in their place.
import { CrowdsError, quoted } from "../../errors.js";
import { isSame } from "../../hash.js";
import { isObject } from "../../lists.js";
import { REGISTERED } from "../../registered.js";
import type { Rules } from "../hypotheses.js";
import type { Band } from "../verdict.js";
import { when, type Warning } from "./warnings.js";

export interface GivenRules {
  /** As fractions of 1, such as `{ h1: { holds: 0.9, fails: 0.7 } }`. */
  thresholds?: Partial<Rules["thresholds"]>;
  bootstrap?: Partial<Rules["bootstrap"]>;
  h4?: [string, string];
}

function requireBand(name: string, band: unknown): void {
  if (!Object.hasOwn(REGISTERED.thresholds, name))
    throw new CrowdsError(`thresholds.${name}: there is no such prediction. They are h1, h2 and h3.`);
  const { holds, fails } = (isObject(band) ? band : {}) as Partial<Band>;
  const isShare = (value: unknown): value is number => typeof value === "number" && Math.abs(value) <= 1;
  if (!isShare(holds) || !isShare(fails))
    throw new CrowdsError(
      `thresholds.${name} needs \`holds\` and \`fails\` as fractions of 1, such as 0.6, not ${quoted(band)}.`,
    );
  if (fails > holds) throw new CrowdsError(`thresholds.${name} must not have \`fails\` above \`holds\`.`);
}

export function rulesFor(fixed: Rules, given: GivenRules): Rules {
  const thresholds = { ...fixed.thresholds, ...given.thresholds };
  for (const [name, band] of Object.entries(thresholds)) requireBand(name, band);
  const bootstrap = { ...fixed.bootstrap, ...given.bootstrap };
  if (!Number.isInteger(bootstrap.resamples) || bootstrap.resamples < 1 || bootstrap.resamples > 1e7)
    throw new CrowdsError(
      `bootstrap.resamples must be a whole number from 1 to 10,000,000, not ${quoted(bootstrap.resamples)}.`,
    );
  return { thresholds, bootstrap, h4: given.h4 ?? fixed.h4 };
}

export function rulesWarnings(fixed: Rules, used: Rules, isRivalReading: boolean): Warning[] {
  const isChosen = !isSame(used.thresholds, fixed.thresholds);
  const isOwn = !isChosen && !isSame(fixed.thresholds, REGISTERED.thresholds);
  const isReseeded = !isSame(used.bootstrap, fixed.bootstrap);
  return [
    ...when(isChosen, "afterTheFact", "Exploratory: the thresholds are chosen after the fact."),
    ...when(isOwn, "exploratory", "Exploratory: the thresholds are not the registered ones."),
    ...when(isReseeded, "afterTheFact", "Exploratory: the bootstrap's seed or size is chosen after the fact."),
    ...when(isRivalReading, "afterTheFact", "Exploratory: a rival reading is chosen after the fact."),
  ];
}
