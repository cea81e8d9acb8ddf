// A warning qualifies a result. It has a sentence for people and a code for programs.
// The core only marks simulated minds and drafts. extras/doubts/ adds every other warning.

export interface Warning {
  code: string;
  /** Every result with this warning has the same text, so that a table needs only one footnote for it. */
  text: string;
  /** The figures that raised the warning for this result. */
  detail?: string;
  /** The crowd that it is about, if it is about only one. */
  crowd?: string;
}

export interface Warned {
  warnings: string[];
  /** One for each warning. The wording may change between releases, and these don't. */
  warningCodes: string[];
}

export function when(condition: unknown, code: string, text: string, detail?: string): Warning[] {
  return condition ? [{ code, text, detail }] : [];
}

export function withDetail(text: string, detail?: string): string {
  return detail ? `${text.slice(0, -1)} (${detail}).` : text;
}

export function warned(all: Warning[]): Warned {
  return {
    warnings: all.map(({ text, detail, crowd }) => `${crowd ? `${crowd}: ` : ""}${withDetail(text, detail)}`),
    warningCodes: all.map(({ code }) => code),
  };
}

/** The warnings that a result comes from simulated minds, or from a draft. */
export function marks({ simulated, draft }: { simulated: boolean; draft: boolean }): Warning[] {
  return [
    ...when(simulated, "simulated", "Simulated minds: this is no evidence about language models."),
    ...when(draft, "draft", "A draft: nothing was frozen, so this confirms nothing."),
  ];
}
