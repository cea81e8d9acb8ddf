// A reply that goes through the options in a list votes for none of them by doing so.

/** The letter that opens a line: "(B) ", "- **B.** ", "2. Option B:". */
const OPENING_LETTER =
  /^(?<lead>[ *(•-]{0,5}(?:\d\. [*(]{0,3})?(?:\(X\) \(?)?(?:(?:option|answer) \(?)?)(?<letter>[a-j])(?<tail>[.):](?:\** \S)?)/gim;

interface Item {
  letter: string;
  /** Where the letter stands. */
  place: number;
  /** The items of one list are written alike. */
  style: string;
  /** It follows a colon, so it may open a list, but doesn't go on with one. */
  isAnnounced: boolean;
}

function itemsIn(text: string): Item[] {
  return [...text.matchAll(OPENING_LETTER)].map(({ index, groups: { lead = "", letter = "", tail = "" } = {} }) => ({
    letter: letter.toUpperCase(),
    place: index + lead.length,
    style: `${lead.replace(/[\d *]/g, "")}${tail.charAt(0)}${tail.length > 1 ? " text" : ""}`,
    isAnnounced: /:[\s*]*$/.test(text.slice(Math.max(0, index - 9), index)),
  }));
}

function follows(item: Item | undefined, previous: Item | undefined): boolean {
  if (!item || !previous) return false;
  return !item.isAnnounced && item.style === previous.style && item.letter > previous.letter;
}

/** The text, with "#" in place of each letter that labels an item of a list. */
export function withoutListLetters(text: string): string {
  const items = itemsIn(text);
  const listed = items.filter((item, place) => follows(item, items[place - 1]) || follows(items[place + 1], item));
  const starts = [0, ...listed.map(({ place }) => place + 1)];
  return starts.map((start, piece) => text.slice(start, listed[piece]?.place)).join("#");
}
