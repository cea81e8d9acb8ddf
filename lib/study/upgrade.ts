// Reads the plans that earlier releases froze in today's terms. This happens in memory, so every stored hash stays valid.
import { harmless } from "../ask/providers/secrets.js";
import type { Crowd } from "../debate/design.js";
import type { Plan } from "./plan.js";
import type { StudyRecord } from "./record.js";

/** Earlier releases froze `body` with any secret in it. `request` stays as it is, since every request's hash rests on it. */
function withHarmlessBodies(crowd: Crowd): Crowd {
  return { ...crowd, minds: crowd.minds.map((mind) => ({ ...mind, body: mind.body && harmless(mind.body) })) };
}

/** The frozen plan, and the crowds that were added to it later. Undefined where the record has frozen nothing. */
export function frozenIn({ frozen, amendments }: StudyRecord): { plan: Plan; amendments: Crowd[] } | undefined {
  if (!frozen) return undefined;
  const { plan } = frozen;
  return {
    // Older predictions froze with the percentile bootstrap, which was then the only interval.
    plan: { ...plan, crowds: plan.crowds.map(withHarmlessBodies), interval: plan.interval ?? "percentile" },
    amendments: amendments.map(({ crowd }) => withHarmlessBodies(crowd)),
  };
}
