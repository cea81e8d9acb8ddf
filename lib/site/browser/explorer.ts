// Runs in the explorer's page. Replies go in only as text nodes. The filters live in the address, so any view has a link.
import type { Entry, Explored, Seat } from "../explorer.js";

const PAGE = 20;

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const { simulated, questions, entries } = JSON.parse(byId("data").textContent ?? "") as Explored;
const asked = new Map(questions.map((question) => [question.id, question]));
const form = byId("filters") as HTMLFormElement;
const fields = [...form.querySelectorAll<HTMLInputElement | HTMLSelectElement>("[name]")];
let matching: Entry[] = [];

function make(tag: string, className: string, ...children: (Node | string | false | undefined)[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

function labelOf({ question }: Entry, vote: string): string {
  const option = asked.get(question)?.options[vote.charCodeAt(0) - 65];
  return option === undefined ? vote : `${vote}) ${option}`;
}

function seatRow(entry: Entry, { name, votes, reasons }: Seat): HTMLElement {
  const cells = votes.map((vote, index) => {
    const [kind, mark] = vote === entry.truth ? ["right", "✓"] : ["wrong", "✗"];
    const answer =
      vote === null ? make("em", "", "no readable answer") : make("strong", kind, `${labelOf(entry, vote)} ${mark}`);
    const cell = make("td", "", answer, make("small", "reason", reasons?.[index]));
    cell.dataset.label = `round ${entry.rounds[index]}`;
    return cell;
  });
  return make("tr", "", make("td", "", make("strong", "", name)), ...cells);
}

function card(entry: Entry): HTMLElement {
  const question = asked.get(entry.question);
  const link = Object.assign(make("a", "", `Question ${entry.question}`), {
    href: `#${new URLSearchParams({ question: entry.question })}`,
  });
  const options = question?.options.map((_, place) => labelOf(entry, String.fromCharCode(65 + place))).join(" · ");
  const head = ["mind", ...entry.rounds.map((round) => `round ${round}`)].map((name) => make("th", "", name));
  const rows = entry.seats.map((seat) => seatRow(entry, seat));
  return make(
    "article",
    "",
    make("h2", "", link, `, crowd ${entry.crowd} `, ...entry.events.map((event) => make("span", "tag", event))),
    simulated && make("p", "stamp", make("strong", "", "SIMULATED MINDS")),
    question && make("p", "question", question.text),
    make("p", "", options && `${options}. `, make("strong", "", `The truth is ${labelOf(entry, entry.truth)}.`)),
    make(
      "div",
      "scroll",
      make("table", "stacked talk", make("thead", "", make("tr", "", ...head)), make("tbody", "", ...rows)),
    ),
  );
}

function showMore(): void {
  const list = byId("debates");
  list.append(...matching.slice(list.childElementCount, list.childElementCount + PAGE).map(card));
  byId("more").hidden = list.childElementCount === matching.length;
  byId("count").textContent = `${matching.length} of ${entries.length} debates match.`;
}

function showMatching(): void {
  const wanted = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) field.value = wanted.get(field.name) ?? "";
  const fits = (name: string, ...values: (string | undefined)[]): boolean =>
    !wanted.get(name) || values.includes(wanted.get(name) ?? "");
  matching = entries.filter(
    ({ crowd, question, events }) =>
      fits("crowd", crowd) &&
      fits("question", question) &&
      fits("kind", asked.get(question)?.kind) &&
      fits("event", ...events),
  );
  byId("debates").replaceChildren();
  showMore();
}

function filterBy(chosen: typeof fields): void {
  const pairs = chosen.map(({ name, value }) => [name, value.trim()]).filter(([, value]) => value);
  location.hash = pairs.length > 0 ? new URLSearchParams(pairs).toString() : "all";
}

form.addEventListener("change", () => filterBy(fields));
form.addEventListener("reset", () => filterBy([]));
form.addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", showMore);
addEventListener("hashchange", () => {
  showMatching();
  form.scrollIntoView({ block: "nearest" });
});
showMatching();
