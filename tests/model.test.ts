// A chapter's state in a page, under any sequence of edits and runs.
import fc from "fast-check";
import { expect, test } from "vitest";
import { statesOf, undone } from "../tools/page/model.js";

/** Here a cell's output is all the code down to it, so an output tells which code made it. */
const outputsOf = (sources, index) => [{ text: sources.slice(0, index + 1).join("") }];
const SOURCES = ["a;", "b;", "c;"];
const chapter = {
  edition: "first",
  cells: SOURCES.map((source, index) => ({ id: source, source, outputs: outputsOf(SOURCES, index) })),
};

test("an output that is not marked as stale is the one that the code above it makes", () => {
  const step = fc.tuple(fc.constantFrom("type", "add", "remove", "run"), fc.nat(), fc.constantFrom(...SOURCES, "x;"));
  const holds = (steps) => {
    let work = SOURCES.map((id) => ({ id }));
    const results = {};
    const states = () => statesOf(chapter, work, results, {});
    const sources = () => states().map(({ source }) => source);
    for (const [count, [action, anywhere, source]] of steps.entries()) {
      const index = anywhere % work.length;
      if (action === "type") work = work.with(index, { id: work[index].id, source });
      if (action === "add") work = work.toSpliced(index + 1, 0, { id: `added-${count}`, source });
      if (action === "remove" && !states()[index].published) work = work.toSpliced(index, 1);
      if (action === "run") {
        for (const [at, { id, lineage }] of states()
          .slice(0, index + 1)
          .entries())
          results[id] = { lineage, outputs: outputsOf(sources(), at), kind: "finished" };
        expect(states()[index].standing).toBe("finished");
      }
      for (const [at, { standing, outputs }] of states().entries())
        if (standing !== "stale") expect(outputs).toEqual(outputsOf(sources(), at));
    }
  };
  fc.assert(fc.property(fc.array(step, { maxLength: 20, size: "max" }), holds));
});

test("undoing a removal puts the cell back after its neighbour, and leaves every later edit", () => {
  const cells = (ids) => [...ids].map((id) => ({ id, source: id }));
  const since = [{ id: "a", source: "edited" }, ...cells("cx")];
  expect(undone(since, { before: cells("abcd"), ids: ["b"] })).toEqual([since[0], ...cells("bcx")]);
});
