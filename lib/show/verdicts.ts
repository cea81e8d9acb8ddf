// Verdicts as one table, with their doubts as lettered footnotes. No verdict is shown without them.
import { checkArgument, SCORE } from "../arguments.js";
import { withoutPath } from "../ask/providers/names.js";
import { CrowdsError, quoted } from "../errors.js";
import { at, distinct, groupBy, texts } from "../lists.js";
import { listed, percent, points, whole } from "../phrases.js";
import type { Result } from "../scoring/judge.js";
import { MEASURES } from "../scoring/measures.js";
import type { CoreCrowdScore, CoreScore } from "../scoring/score.js";
import { withDetail } from "../scoring/warnings.js";
import type { Condition, Quantity } from "../study/predictions.js";
import { html, note, type Content, type Html } from "./html.js";
import { sheetOf, type Sheet } from "./sheet.js";
import { sheetView } from "./table.js";

const KINDS = ["h1", "h2", "h3", "h4", "own"];
/** A footnote names this many of the rows that it is about. */
const MOST_NAMED = 8;

/** One row of a table of verdicts. */
export interface VerdictRow extends Result {
  kind: string;
  name: string;
  /** What was measured, and what it should be read beside. */
  measure: string;
  frozen?: boolean;
  survivesHolm?: boolean | null;
}

/** The core's score, or the package's, which may also have a researcher's own predictions. */
export interface ShownScore extends CoreScore {
  predictions?: Record<string, Result>;
}

function measureOf({ of, minus }: Result): string {
  const sideOf = ({ crowd, round, model, seat }: Quantity): string =>
    texts(
      crowd,
      model && `(${withoutPath(model)})`,
      seat !== undefined && `(seat ${seat})`,
      round !== undefined && `in round ${round}`,
    ).join(" ");
  const whole = (side: Quantity): string => `${MEASURES[side.measure].words}: ${sideOf(side)}`;
  return minus ? `${whole(of)} − ${minus.measure === of.measure ? sideOf(minus) : whole(minus)}` : whole(of);
}

function shuffledKeys(share: number | null | undefined): string {
  return typeof share === "number" ? `shuffled keys give ${percent(share)}` : "";
}

function crowdRows(
  crowd: string,
  { h1, h2, h3, unanimity, accuracy, changed, baseline }: CoreCrowdScore,
): VerdictRow[] {
  if (!h1 || !h2 || !h3) return [];
  const row = (kind: string, result: Result, ...measure: string[]): VerdictRow => ({
    ...result,
    kind,
    name: `${kind.toUpperCase()} for ${crowd}`,
    measure: result.verdict === "unscored" ? measureOf(result) : texts(...measure).join("; "),
  });
  return [
    row("h1", h1, `unanimity, from ${percent(at(unanimity, 0))}`),
    row("h2", h2, `gain on ${percent(at(accuracy, 0))} right`, `${percent(changed)} of votes changed`),
    row("h3", h3, "still wrong", shuffledKeys(baseline.h3)),
  ];
}

/** A researcher's own predictions lead. */
export function rowsOf({ predictions = {}, crowds, h4 }: ShownScore): VerdictRow[] {
  const rows = [
    ...Object.entries(predictions).map(([name, own]) => ({ ...own, kind: "own", name, measure: measureOf(own) })),
    ...Object.entries(crowds).flatMap(([name, own]) => crowdRows(name, own)),
  ];
  if (!h4) return rows;
  const counts = h4.crowds.map((name, side) => {
    const [caved, corrected] = [h4.rates, h4.correcting].map((rates) => {
      const { events, cases } = at(rates, side);
      return `${whole(events)} of ${whole(cases)}`;
    });
    const caving = texts(`${name} caved in ${caved}`, shuffledKeys(crowds[name]?.baseline.caving)).join(", where ");
    return `${caving}, and corrected in ${corrected}`;
  });
  const measure = h4.verdict === "unscored" ? measureOf(h4) : counts.join("; ");
  return [...rows, { ...h4, kind: "h4", name: `H4 for ${h4.crowds.join(" − ")}`, measure }];
}

/** A verdict by the registered interval says so where the sound one gives another. */
export function verdictWords({ verdict, sound }: Result): string {
  if (!sound || sound.verdict === verdict) return verdict;
  return `${verdict} as registered${verdict === "inconclusive" ? "" : ", on too little evidence"}`;
}

export function conditionWords({ minus, judgedBy }: Result, { above, below }: Condition): string {
  const say = (bound: number): string => (!minus ? percent(bound) : points(bound).replace(/\.0$/, ""));
  return texts(
    above !== undefined && (judgedBy === "share" ? `${say(above)} or more` : `above ${say(above)}`),
    below !== undefined && `below ${say(below)}`,
  ).join(" and ");
}

function letterAt(place: number): string {
  return (place < 26 ? "" : letterAt(Math.floor(place / 26) - 1)) + String.fromCharCode(97 + (place % 26));
}

/** Each doubt once, with the crowds or the rows that raised it, by its text. */
function footnotesOf(rows: VerdictRow[]): Map<string, { letter: string; words: string }> {
  const all = rows.flatMap(({ name, doubts }) => doubts.map((doubt) => ({ ...doubt, name })));
  const notes = [...groupBy(all, ({ text }) => text)].map(([text, same], place) => {
    const byDetail = groupBy(same, ({ detail }) => detail);
    const parts = [...byDetail].map(([detail, own]) => {
      const names = distinct(own.map(({ crowd, name }) => crowd ?? (detail ? name : ""))).slice(0, MOST_NAMED);
      return texts(texts(...names).join(", "), detail).join(": ");
    });
    const details = texts(...parts.slice(0, MOST_NAMED), parts.length > MOST_NAMED && "and more").join("; ");
    return [text, { letter: letterAt(place), words: withDetail(text, details) }] as const;
  });
  return new Map(notes);
}

function holmNote(rows: VerdictRow[]): string {
  const named = (survives: boolean): string[] => rows.flatMap((row) => (row.survivesHolm === survives ? row.name : []));
  const [kept, lost] = [named(true), named(false)];
  const parts = texts(
    kept.length > 0 && `${listed(kept)} ${kept.length > 1 ? "survive" : "survives"}`,
    lost.length > 0 && `${listed(lost)} ${lost.length > 1 ? "do" : "does"} not${kept.length > 0 ? "" : " survive"}`,
  );
  return parts.length > 0 ? `Under Holm's correction for making several predictions, ${parts.join("; ")}.` : "";
}

export function verdictSheet(caption: string, rows: VerdictRow[], { simulated, draft }: ShownScore): Sheet {
  const footnotes = footnotesOf(rows);
  const objects = rows.map((row) => {
    const { name, frozen, says, measure, minus, value, low, high, withCases, verdict, doubts } = row;
    const notes = [...footnotes].flatMap(([text, one]) => (doubts.some((doubt) => doubt.text === text) ? one : []));
    const figure = minus ? { difference: value, low, high } : { share: value, low, high };
    return {
      prediction: frozen === undefined ? name : `${name} (${frozen ? "" : "not "}frozen)`,
      claim: `${says}\n${measure}`,
      figure: verdict === "unscored" ? null : figure,
      "holds if": conditionWords(row, row.holds),
      questions: withCases,
      verdict: verdictWords(row),
      doubts: {
        brief: notes.map(({ letter }) => letter).join(", "),
        full: notes.map(({ letter, words }) => `${letter}. ${words}`).join(" "),
      },
      simulated,
      draft,
    };
  });
  const notes = [...footnotes.values()].map(({ letter, words }) => `${letter}. ${words}`);
  return { ...sheetOf(caption, objects), notes: texts(...notes, holmNote(rows)) };
}

export function verdictsView(sheet: Sheet): Html {
  const cellView = (words: string, column: string): Content => {
    const [first = "", ...rest] = words.split(column === "verdict" ? " " : /\n(?!.*\n)/);
    if (column === "verdict") return html`<strong class="verdict ${first}">${first}</strong> ${rest.join(" ")}`;
    return rest.length > 0 ? html`${first}<br /><small>${rest}</small>` : words;
  };
  return sheetView(sheet, { kind: "verdicts", cellView, isNamed: sheet.caption !== "Verdicts" });
}

export function whyNoH4({ rules }: ShownScore): string {
  return `H4 is not scored, since it needs both crowd ${rules.h4[0]} and crowd ${rules.h4[1]}.`;
}

/** A table of verdicts, with their doubts: all of them, or only those of "h1" to "h4", or your "own", or of one by its name. */
export function criteriaTable(scored: ShownScore, only?: string): Html {
  checkArgument("criteriaTable takes", SCORE, scored);
  const { predictions = {} } = scored;
  const kind = String(only).toLowerCase();
  const isName = only !== undefined && Object.hasOwn(predictions, only);
  if (only !== undefined && !isName && !KINDS.includes(kind)) {
    const names = [...KINDS, ...Object.keys(predictions)];
    throw new CrowdsError(`There is no prediction ${quoted(only)}. The choices are: ${names.join(", ")}.`);
  }
  const isWanted = (row: VerdictRow): boolean => (isName ? row.kind === "own" && row.name === only : row.kind === kind);
  const rows = rowsOf(scored).filter((row) => only === undefined || isWanted(row));
  if (rows.length === 0) return note(kind === "h4" ? whyNoH4(scored) : "There is no such verdict in this score.");
  return verdictsView(verdictSheet("Verdicts", rows, scored));
}
