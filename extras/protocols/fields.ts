// The fields of a question file that a protocol reads. A plan freezes them, and a field that can't serve is refused.
import type { Fields } from "../../lib/ask/providers/request.js";
import { describeProtocol, describeTurn, type Call, type DebateTask } from "../../lib/debate/calls.js";
import type { Crowd } from "../../lib/debate/design.js";
import { BrokenRule } from "../../lib/debate/rules.js";
import type { ParsedReply } from "../../lib/debate/state.js";
import { quoted } from "../../lib/errors.js";
import { distinct, ensure, mapValues } from "../../lib/lists.js";
import { either } from "../../lib/phrases.js";
import { crowdTasks } from "../../lib/study/tasks.js";
import type { Study } from "../study.js";
import type { FrozenProtocol } from "./frozen.js";
import { noSuchField, NOT_FIELDS, watched } from "./missing.js";
import { fieldsOf } from "./run-debates.js";
import { scriptedAnswer, tryEach, tryOut } from "./scripted.js";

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
  readonly fieldsOf = (study: Study, task: DebateTask): Fields =>
    watched(fieldsOf(study, task), (name) => this.namesOf(task.crowd).add(name));

  /** By question, the fields that the crowd's protocol has read. */
  used(crowd: Crowd): FrozenProtocol["fields"] {
    const names = this.namesOf(crowd);
    if (names.size === 0) return undefined;
    const usedOf = (task: DebateTask): [string, Fields] => [
      task.question.id,
      Object.fromEntries(Object.entries(fieldsOf(this.study, task)).filter(([name]) => names.has(name))),
    ];
    return Object.fromEntries(crowdTasks(this.study, crowd).map(usedOf));
  }

  /** Refuses a field that no question has, and a text that is read as a list, which would give single characters. */
  async requireUsable(crowd: Crowd): Promise<void> {
    const names = this.namesOf(crowd);
    const all = (names.size > 0 ? crowdTasks(this.study, crowd) : []).map((task) => ({
      task,
      fields: fieldsOf(this.study, task),
    }));
    for (const name of names) {
      if (!all.some(({ fields }) => name in fields))
        throw new BrokenRule(
          `${noSuchField(crowd.name, name, distinct(all.flatMap(({ fields }) => Object.keys(fields))))} ` +
            "A passage or context is joined to the question's text, unless questions.fields.question names the question's own field.",
        );
      const { task, fields } = all.find((one) => typeof one.fields[name] === "string") ?? {};
      if (task && (await this.readsAsList(task, name)))
        throw new BrokenRule(
          `The protocol of crowd ${crowd.name} reads the field ${quoted(name)} as a list, but in question ${task.question.id} it is the text ${quoted(fields?.[name])}. ` +
            'It would get single characters. In a CSV file, write a list as ["one", "two"], or else split the text in the protocol.',
        );
    }
  }

  /** Refuses a protocol that would put a field or an item that some question lacks into a call. A fallback with ?? passes. */
  async requireComplete(crowd: Crowd): Promise<void> {
    const callsOn = async (task: DebateTask, fields: Fields): Promise<Call[]> => {
      const calls: Call[] = [];
      const answer = (call: Call): ParsedReply => {
        calls.push(call);
        return scriptedAnswer(call, "disagree");
      };
      // The seeded debates find any other fault.
      await tryEach(this.study, [task], answer, () => fields).catch(() => undefined);
      return calls;
    };
    for (const task of this.namesOf(crowd).size > 0 ? crowdTasks(this.study, crowd) : []) {
      const missing: string[] = [];
      const withFillers = await callsOn(task, filled(fieldsOf(this.study, task), "question.fields", missing) as Fields);
      const real = missing.length > 0 ? await callsOn(task, fieldsOf(this.study, task)) : [];
      const nameOf = (call: Call): string => describeTurn(call.mind.seat, call);
      const faulty = real.find((call) =>
        withFillers.some((other) => nameOf(other) === nameOf(call) && lostAValue(call, other)),
      );
      if (faulty)
        throw new BrokenRule(
          `${describeProtocol(task)}: the call to ${nameOf(faulty)} is built from ${either(distinct(missing).slice(0, 3))}, which isn't there. ` +
            'Add it to the question file, or give it a fallback, as in `?? ""`.',
        );
    }
  }

  private async readsAsList(task: DebateTask, name: string): Promise<boolean> {
    let isList = false;
    const fields = (): Fields =>
      mapValues(fieldsOf(this.study, task), (value, own) =>
        own === name ? watchedText(value as string, () => (isList = true)) : value,
      );
    // The watched text is no real string, so the protocol may fail on it. The other trials find any real fault.
    await tryOut(this.study, [task], undefined, fields).catch(() => undefined);
    return isList;
  }

  private namesOf({ name }: Crowd): Set<string> {
    return ensure(this.read, name, () => new Set());
  }
}
