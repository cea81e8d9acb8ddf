// The fields of a question file that a protocol reads. A plan freezes them, and a field that can't serve is refused.
import { describeTurn, type Call, type Topic } from "../../debate/debate.js";
import { BrokenRule } from "../../debate/hold.js";
import type { Crowd, Fields, FrozenProtocol } from "../../debate/plan.js";
import type { Answered } from "../../debate/sitting.js";
import { quoted } from "../../errors.js";
import { distinct, ensure, mapValues } from "../../lists.js";
import { either, listed } from "../../phrases.js";
import { testQuestions, type Study } from "../study.js";
import { fieldsOf } from "./holding.js";
import { scriptedAnswer, tryEach, tryOut } from "./scripted.js";

/** Promises and JSON look for these on any object. */
const NOT_FIELDS = ["then", "toJSON"];

/** The same fields, which tell `onRead` of each name that is read. */
export function watched(fields: Fields, onRead: (name: string) => void): Fields {
  return new Proxy(fields, {
    get(target, name) {
      if (typeof name === "string" && !NOT_FIELDS.includes(name)) onRead(name);
      return Reflect.get(target, name) as unknown;
    },
  });
}

export function noSuchField(crowd: string, name: string, known: string[]): string {
  return `The protocol of crowd ${crowd} reads the field ${quoted(name)}, but \`question.fields\` has ${listed(known) || "none"}.`;
}

/** A text that acts as itself, and calls `onItem` when it is used as a list. */
function watchedText(text: string, onItem: () => void): object {
  return new Proxy(Object(text) as object, {
    get(target, name) {
      if (name === "toJSON") return () => text;
      if (name === Symbol.iterator || name === "at" || /^\d+$/.test(String(name))) onItem();
      const value: unknown = Reflect.get(target, name);
      return typeof value === "function" ? (value.bind(text) as unknown) : value;
    },
  });
}

/** Stands in for a value that isn't there, to show where that value would have gone. */
const FILLER = "\0";
/** A loop that runs until a list has no more items would never end on fillers. */
const MOST_FILLERS = 100;

/** The same value, in which every field or item that is absent or null reads as FILLER. */
function filled(value: unknown, path: string, missing: string[]): unknown {
  if (typeof value !== "object" || value === null) return value;
  return new Proxy(value, {
    get(target, name) {
      const inner: unknown = Reflect.get(target, name);
      if (typeof name !== "string" || NOT_FIELDS.includes(name)) return inner;
      const place = Array.isArray(target) ? `${path}[${name}]` : `${path}.${name}`;
      if (inner !== undefined && inner !== null) return filled(inner, place, missing);
      return missing.push(place) > MOST_FILLERS ? inner : FILLER;
    },
  });
}

/** Whether a value that isn't there reached a call, as a word or as the whole of its `tell` or `prompt`. */
function lostAValue(real: Call, withFillers: Call): boolean {
  const marks = ({ tell, prompt }: Call): number =>
    JSON.stringify([tell ?? "", prompt ?? ""]).split(/undefined|null/).length;
  const isDropped = (part: "tell" | "prompt"): boolean => real[part] === undefined && withFillers[part] === FILLER;
  return marks(real) > marks(withFillers) || isDropped("tell") || isDropped("prompt");
}

export class FieldWatch {
  /** By crowd. */
  private readonly read = new Map<string, Set<string>>();

  constructor(private readonly study: Study) {}

  /** Takes the place of `fieldsOf` in a trial. */
  readonly fieldsOf = (study: Study, topic: Topic): Fields =>
    watched(fieldsOf(study, topic), (name) => this.namesOf(topic.crowd).add(name));

  /** By question, the fields that the crowd's protocol has read. */
  used(crowd: Crowd): FrozenProtocol["fields"] {
    const names = this.namesOf(crowd);
    if (names.size === 0) return undefined;
    const usedOf = (topic: Topic): [string, Fields] => [
      topic.question.id,
      Object.fromEntries(Object.entries(fieldsOf(this.study, topic)).filter(([name]) => names.has(name))),
    ];
    return Object.fromEntries(this.topicsOf(crowd).map(usedOf));
  }

  /** Refuses a field that no question has, and a text that is read as a list, which would give single characters. */
  async requireUsable(crowd: Crowd): Promise<void> {
    const names = this.namesOf(crowd);
    const all = (names.size > 0 ? this.topicsOf(crowd) : []).map((topic) => ({
      topic,
      fields: fieldsOf(this.study, topic),
    }));
    for (const name of names) {
      if (!all.some(({ fields }) => name in fields))
        throw new BrokenRule(
          `${noSuchField(crowd.name, name, distinct(all.flatMap(({ fields }) => Object.keys(fields))))} ` +
            "A passage or context is joined to the question's text, unless questions.fields.question names the question's own field.",
        );
      const { topic, fields } = all.find((one) => typeof one.fields[name] === "string") ?? {};
      if (topic && (await this.readsAsList(topic, name)))
        throw new BrokenRule(
          `The protocol of crowd ${crowd.name} reads the field ${quoted(name)} as a list, but in question ${topic.question.id} it is the text ${quoted(fields?.[name])}. ` +
            'It would get single characters. In a CSV file, write a list as ["one", "two"], or else split the text in the protocol.',
        );
    }
  }

  /** Refuses a protocol that would put a field or an item that some question lacks into a call. A fallback with ?? passes. */
  async requireComplete(crowd: Crowd): Promise<void> {
    const callsOn = async (topic: Topic, fields: Fields): Promise<Call[]> => {
      const calls: Call[] = [];
      const answer = (call: Call): Answered => {
        calls.push(call);
        return scriptedAnswer(call, "disagree");
      };
      // The seeded debates find any other fault.
      await tryEach(this.study, [topic], answer, () => fields).catch(() => undefined);
      return calls;
    };
    for (const topic of this.namesOf(crowd).size > 0 ? this.topicsOf(crowd) : []) {
      const missing: string[] = [];
      const withFillers = await callsOn(
        topic,
        filled(fieldsOf(this.study, topic), "question.fields", missing) as Fields,
      );
      const real = missing.length > 0 ? await callsOn(topic, fieldsOf(this.study, topic)) : [];
      const nameOf = (call: Call): string => describeTurn(call.mind.seat, call);
      const faulty = real.find((call) =>
        withFillers.some((other) => nameOf(other) === nameOf(call) && lostAValue(call, other)),
      );
      if (faulty)
        throw new BrokenRule(
          `The protocol of crowd ${crowd.name}, on question ${topic.question.id}: the call to ${nameOf(faulty)} is built from ${either(distinct(missing).slice(0, 3))}, which isn't there. ` +
            'Add it to the question file, or give it a fallback, as in `?? ""`.',
        );
    }
  }

  private async readsAsList(topic: Topic, name: string): Promise<boolean> {
    let isList = false;
    const fields = (): Fields =>
      mapValues(fieldsOf(this.study, topic), (value, own) =>
        own === name ? watchedText(value as string, () => (isList = true)) : value,
      );
    // The watched text is no real string, so the protocol may fail on it. The other trials find any real fault.
    await tryOut(this.study, [topic], undefined, fields).catch(() => undefined);
    return isList;
  }

  private namesOf({ name }: Crowd): Set<string> {
    return ensure(this.read, name, () => new Set());
  }

  private topicsOf(crowd: Crowd): Topic[] {
    return testQuestions(this.study).map((question) => ({ phase: "test", crowd, question }));
  }
}
