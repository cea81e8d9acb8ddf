// Questions, with what there is to count marked.
import { countOf, distinct, groupBy } from "../lists.js";
import { percent } from "../phrases.js";
import { letterAt, lettersOf, type Question } from "../questions/question.js";
import { COLOURS, dashedRule, inOrder, shareAxis, type Chart } from "./chart.js";
import { html, nothing, type Content, type Html } from "./html.js";

export function markLetters(letter: string, words: readonly string[]): Html {
  return html`<p class="passage">
    ${[...words.join(" ")].map((character) => (character === letter ? html`<mark><strong>${character}</strong></mark>` : character))}
  </p>`;
}

export function markSevens(numbers: readonly number[]): Html {
  const marked = (number: number): Content =>
    number % 7 === 0 ? html`<mark><strong>${number}</strong></mark>` : number;
  return html`<p class="passage">${numbers.map((number, index) => [index > 0 && ", ", marked(number)])}</p>`;
}

export function questionCard({ id, text, options, answer, letter, words, numbers }: Question): Html {
  const marked = letter && words ? markLetters(letter, words) : numbers && markSevens(numbers);
  const choices = options.map((option, place) => {
    const label = `${letterAt(place)}) ${option}`;
    return [place > 0 && " · ", letterAt(place) === answer ? html`<strong>${label} ✓</strong>` : label];
  });
  return html`<div class="card">
    <p><strong>${id}.</strong> ${marked ? text.split("\n")[0] : text}</p>
    ${marked}
    <p>${choices}</p>
  </div>`;
}

/** The first question of each kind. */
export function firstQuestions(questions: Question[]): Html {
  const firsts = [...groupBy(questions, ({ kind }) => kind).values()].flatMap((own) => own.slice(0, 1)).slice(0, 3);
  return firsts.length > 0 ? html`${firsts.map(questionCard)}` : nothing("The test set is drawn only after the pilot.");
}

export function placesChart(questions: Question[]): Chart {
  const places = distinct(questions.flatMap(({ options }) => lettersOf(options)));
  const kindOf =
    distinct(questions.map(({ kind }) => kind)).length > 6
      ? (): string => "all kinds"
      : ({ kind }: Question): string => kind;
  const rows = [...groupBy(questions, kindOf)].flatMap(([kind, own]) =>
    places.map((place) => ({ kind, place, count: countOf(own, ({ answer }) => answer === place) })),
  );
  return {
    title: "Where the right answer sits",
    alt: `Questions by the place of the right answer: ${places.map((place) => `${place} ${countOf(questions, ({ answer }) => answer === place)}`).join(", ")}.`,
    rows,
    spec: {
      height: 160,
      mark: "bar",
      encoding: {
        x: inOrder("place", "Place of the right answer"),
        y: { field: "count", type: "quantitative", title: "Questions" },
        color: inOrder("kind"),
      },
    },
  };
}

export function guesserChart(scores: Record<string, number>): Chart {
  return {
    title: "What a guesser scores without reading the question",
    subtitle: "The dashed line is chance.",
    alt: Object.entries(scores)
      .map(([generator, share]) => `Against ${generator}, ${percent(share)}.`)
      .join(" "),
    rows: Object.entries(scores).map(([generator, share]) => ({ generator, share, chance: 0.25 })),
    spec: {
      height: 80,
      layer: [
        {
          mark: { type: "bar", color: COLOURS.sky },
          encoding: { y: inOrder("generator"), x: shareAxis("share", "Questions right", [0, 0.5]) },
        },
        dashedRule("x", "chance"),
      ],
    },
  };
}
