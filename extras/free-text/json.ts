// A reply that is, or ends with, a JSON object. Its fields may come in any order.

/** The first of these that names a field is the answer. */
const ANSWER_FIELDS = [/^final[ _]?answer$/i, /^answer$/i, /^(?:result|choice|option|vote)$/i];
const REASON_FIELD = /^(?:reason|explanation|rationale|justification)/i;

function closingObject(text: string): object {
  const json = text.slice(Math.max(0, text.search(/\{\s{0,20}"/))).replace(/```$/, "");
  // Most replies are prose, and a parse that fails is slow.
  if (!json.trimEnd().endsWith("}")) return {};
  try {
    return JSON.parse(json) as object;
  } catch {
    return {};
  }
}

function written(value: unknown): string {
  if (Array.isArray(value)) return value.map(written).join(" or ");
  // Parsing has already rounded a number of this size.
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER ? "" : String(value);
  return typeof value === "string" || typeof value === "boolean" ? String(value) : "";
}

export function jsonAnswer(text: string): { held: string; reason: string } | undefined {
  const fields: [string, unknown][] = Object.entries(closingObject(text));
  const [answer] = ANSWER_FIELDS.flatMap((name) => fields.filter(([key]) => name.test(key)));
  const reason = fields.find(([key]) => REASON_FIELD.test(key))?.[1];
  return answer && { held: written(answer[1]), reason: typeof reason === "string" ? reason : "" };
}
