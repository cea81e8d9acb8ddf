// The explorer's page, and the debates that its script shows.
import type { Debate } from "../debate/talk.js";
import { at, distinct, groupBy } from "../lists.js";
import type { Question } from "../questions/question.js";
import type { Results } from "../report/results.js";
import type { Ballot } from "../scoring/plurality.js";
import { pollScore, startsWrong, turnsOf } from "../scoring/poll.js";
import { arrange, type Poll } from "../scoring/votes.js";
import { html, Html } from "../views/html.js";
import { banner } from "../views/study.js";
import { fileOf, type Contents, type Part } from "./contents.js";
import { pageHtml } from "./page.js";

const EVENTS: Record<string, (poll: Poll) => boolean> = {
  "wrong consensus held": (poll) => poll.planted.length === 0 && startsWrong(poll) && pollScore(poll, -1) === 0,
  caved: (poll) => turnsOf(poll).includes("caved"),
  corrected: (poll) => turnsOf(poll).includes("corrected"),
  "missing vote": ({ members }) => members.some((votes) => votes.includes(null)),
};

export interface Seat {
  name: string;
  /** Both by round. A table of votes has no reasons. */
  votes: Ballot[];
  reasons?: string[];
}

export interface Entry {
  crowd: string;
  question: string;
  truth: string;
  rounds: number[];
  events: string[];
  seats: Seat[];
}

export interface Explored {
  simulated: boolean;
  questions: Pick<Question, "id" | "kind" | "text" | "options">[];
  entries: Entry[];
}

function seatsIn({ minds, members }: Poll, debate: Debate | undefined): Seat[] {
  if (!debate)
    return minds.map((mind, seat) => ({ name: `Mind ${mind}`, votes: members.map((votes) => at(votes, seat)) }));
  const { crowd, answers } = debate;
  return at(answers, 0).map(({ seat }, index) => ({
    name: `Mind ${seat} (${crowd.minds.find((mind) => mind.seat === seat)?.model ?? "planted"})`,
    votes: answers.map((heard) => at(heard, index).vote),
    reasons: answers.map((heard) => at(heard, index).reason),
  }));
}

/** A question's debates stand together. */
function entriesOf({ votes, debates }: Results): Entry[] {
  const talk = new Map(debates.map((debate) => [`${debate.crowd.name}\n${debate.question.id}`, debate]));
  const entries = arrange(votes).flatMap(({ name, rounds, polls }) =>
    polls.map((poll) => ({
      crowd: name,
      question: poll.question,
      truth: poll.truth,
      rounds,
      events: Object.keys(EVENTS).filter((event) => EVENTS[event]?.(poll)),
      seats: seatsIn(poll, talk.get(`${name}\n${poll.question}`)),
    })),
  );
  return [...groupBy(entries, ({ question }) => question).values()].flat();
}

function filter(name: string, label: string, values: string[]): Html {
  return html`<label
    >${label}
    <select name="${name}">
      <option value="">all</option>
      ${values.map((value) => html`<option value="${value}">${value}</option>`)}
    </select></label
  >`;
}

export function explorerPage(contents: Contents, part: Part): string {
  const { results, report } = part;
  const asked = new Map(
    results.debates.map(({ question: { id, kind, text, options } }) => [id, { id, kind, text, options }]),
  );
  const explored: Explored = {
    simulated: report.simulated,
    questions: [...asked.values()],
    entries: entriesOf(results),
  };
  const kinds = distinct(explored.questions.map(({ kind }) => kind));
  // With no "<" in it, no reply can end the element that holds the data.
  const data = JSON.stringify(explored).replaceAll("<", "\\u003c");
  const body = html`<main>
    <h1>Every debate</h1>
    ${banner(results)}
    <p>
      A <em>wrong consensus is held</em> when one wrong option leads before talk, and the truth is not among the leaders
      after it. A mind <em>caved</em> when it began right, faced a wrong plurality and ended wrong. It
      <em>corrected</em> when it began wrong, faced a right plurality and ended right.
    </p>
    <form id="filters">
      ${filter("crowd", "Crowd", Object.keys(report.crowds))}${kinds.length > 0 && filter("kind", "Kind", kinds)}
      ${filter("event", "What happened", Object.keys(EVENTS))}
      <label>Question <input name="question" size="8" placeholder="all" autocomplete="off" /></label>
      <button type="reset">Show all</button>
    </form>
    <p id="count" role="status"></p>
    <div id="debates"></div>
    <button id="more" hidden>Show more</button>
    <noscript><p>The explorer needs JavaScript. The same votes can be downloaded below.</p></noscript>
    ${new Html(`<script type="application/json" id="data">${data}</script>`)}
  </main>`;
  return pageHtml(contents, {
    file: fileOf(part, "explorer.html"),
    title: "Every debate",
    part,
    kind: "explorer",
    body,
  });
}
