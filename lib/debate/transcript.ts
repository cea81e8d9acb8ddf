// A debate that a function held, as data: who was asked what, after hearing whom. With the replies, it rebuilds every call.
import { fingerprint, isSame } from "../hash.js";
import { at, ensure } from "../lists.js";
import type { Call, Topic } from "./debate.js";
import type { Message } from "./messages.js";
import type { Design } from "./plan.js";
import type { Heard } from "./prompts.js";
import type { Asking, Notes, Said, Steps } from "./protocol.js";
import { Sitting, type Answered } from "./sitting.js";

/** A text, as the places of its paragraphs among the transcript's. */
type Text = number[];

interface Line {
  seat: number;
  round?: number;
  step?: string;
  /** The places of earlier turns, and in full whatever else it heard. */
  hears?: (number | Heard)[];
  tell?: Text;
  prompt?: Text | { role: Message["role"]; content: Text }[];
  /** It is a call of the crowd that this one starts from. */
  borrowed?: true;
  notes?: Notes;
}

export interface Transcript {
  turns: Line[];
  /** Each is stored once. */
  paragraphs?: string[];
  /** The place of the turn that decided, or a vote that the protocol worked out. */
  decision?: number | { vote: string | null };
  usesKey?: true;
  /** In a draft: a hash of the answers that the protocol was given, which an edit to their reading outdates. */
  heard?: string;
}

export function hashOfAnswers(said: (Said | undefined)[]): string {
  return fingerprint(said.map((one) => [one?.vote, one?.reason])).slice(0, 16);
}

export function transcriptOf({ design, topic, taken, decision, usesKey }: Sitting): Transcript {
  const paragraphs = new Map<string, number>();
  const stored = (text: string): Text =>
    text.split("\n\n").map((part) => ensure(paragraphs, part, () => paragraphs.size));
  const places = new Map<unknown, number>(taken.map(({ said }, place) => [said, place]));
  const inFull = ({ seat, vote, reason, step }: Heard): Heard => ({ seat, vote, reason, step });
  const turns = taken.map(({ call: { crowd, mind, round, step, heard, tell, prompt }, notes }): Line => ({
    seat: mind.seat,
    round,
    step,
    hears: heard.length > 0 ? heard.map((one) => places.get(one) ?? inFull(one)) : undefined,
    tell: tell === undefined ? undefined : stored(tell),
    prompt:
      typeof prompt === "string"
        ? stored(prompt)
        : prompt?.map(({ role, content }) => ({ role, content: stored(content) })),
    borrowed: crowd !== topic.crowd || undefined,
    notes,
  }));
  return {
    turns,
    paragraphs: paragraphs.size > 0 ? [...paragraphs.keys()] : undefined,
    decision: decision && (places.get(decision) ?? decision),
    usesKey: usesKey || undefined,
    heard: design.draft && hashOfAnswers(taken.map(({ said }) => said)),
  };
}

/** A turn as it was asked. `said` has the replies of the turns before it. */
export function askingOf({ paragraphs = [] }: Transcript, line: Line, said: Said[]): Asking {
  const { round, step, hears, tell, prompt } = line;
  const text = (places: Text): string => places.map((place) => at(paragraphs, place)).join("\n\n");
  const isText = (given: NonNullable<Line["prompt"]>): given is Text => typeof given[0] === "number";
  return {
    round,
    step,
    hears: hears?.map((one) => (typeof one === "number" ? at(said, one) : one)),
    tell: tell && text(tell),
    prompt:
      prompt && (isText(prompt) ? text(prompt) : prompt.map(({ role, content }) => ({ role, content: text(content) }))),
  };
}

function* asRecorded(transcript: Transcript): Steps {
  const said: Said[] = [];
  for (const line of transcript.turns) said.push(...(yield [[line, askingOf(transcript, line, said)]]));
  const { decision } = transcript;
  return typeof decision === "number" ? at(said, decision) : decision;
}

/** The debate again, with none of its protocol's code. */
export function sitAgain(
  design: Design,
  topic: Topic,
  transcript: Transcript,
  answerOf: (call: Call) => Answered,
): Sitting {
  const lineOf = (place: number): Line => at(transcript.turns, place);
  const sitting: Sitting = new Sitting(design, topic, () => lineOf(sitting.taken.length).borrowed === true);
  sitting.walk(asRecorded(transcript), answerOf);
  sitting.taken.forEach((taken, place) => (taken.notes = lineOf(place).notes));
  sitting.usesKey = transcript.usesKey === true;
  return sitting;
}

/** Calls that run side by side may be asked in any order, so order is no difference. Each call's words are checked by its hash. */
export function isSameDebate(one: Transcript, other: Transcript): boolean {
  const outline = ({ turns, decision, usesKey }: Transcript): unknown => {
    const names = turns.map(({ seat, round, step }) => JSON.stringify([seat, round, step]));
    const notes = Object.fromEntries(turns.map((turn, place) => [at(names, place), turn.notes ?? null]));
    return [notes, typeof decision === "number" ? names[decision] : decision, usesKey];
  };
  return isSame(outline(one), outline(other));
}
