// Charts of simulated studies.
import { at, distinct } from "../lists.js";
import { percent, points } from "../phrases.js";
import { PREDICTIONS, type Prediction } from "../report/criteria.js";
import type { Score } from "../scoring/score.js";
import type { PowerCell } from "../simulation/power.js";
import { inOrder, panels, shareAxis, VERDICT_SCALE, type Chart } from "./chart.js";
import { headlinePoints, lines } from "./rounds.js";

const EFFECTS = {
  h1: "True share unanimous",
  h2: "True gain (points)",
  h3: "True share still wrong",
  h4: "True C − A caving (points)",
};

/** `sweep` has a score for each of evenly spaced couplings from 0 to 1. */
export function couplingSlider(sweep: Score[]): Chart {
  const step = 1 / (sweep.length - 1);
  const rows = sweep.flatMap((scored, index) =>
    headlinePoints(scored).map((point) => ({ ...point, coupling: index * step })),
  );
  const ends = [at(sweep, 0), at(sweep, -1)].map((scored) =>
    headlinePoints(scored)
      .slice(-2)
      .map(({ value }) => percent(value)),
  );
  return {
    title: "Move the slider to change the pull of the crowd",
    subtitle: "The dashed line is chance.",
    alt: `In the last round, consensus and correctness are ${at(ends, 0).join(" and ")} with no coupling, and ${at(ends, 1).join(" and ")} with full coupling.`,
    rows,
    spec: {
      height: 200,
      params: [
        {
          name: "coupling",
          value: Math.round(0.5 / step) * step,
          bind: { input: "range", min: 0, max: 1, step, name: "Coupling " },
        },
      ],
      transform: [{ filter: "abs(datum.coupling - coupling) < 0.001" }],
      ...lines(rows, shareAxis("value", "Share of questions")),
    },
  };
}

export function powerChart(grid: PowerCell[], prediction: Prediction): Chart {
  const cells = grid.filter((cell) => cell.prediction === prediction);
  const registered = cells.filter(({ questions }) => questions === 100);
  const effectOf = (value: number): string => {
    const { effect = 0 } = registered.find((cell) => cell.value === value) ?? {};
    return ["h1", "h3"].includes(prediction)
      ? `${Math.round(100 * effect)}%`
      : points(Math.round(100 * effect) / 100).replace(".0", "");
  };
  const rows = cells.flatMap((cell) =>
    (["holds", "inconclusive", "fails"] as const).map((verdict, order) => ({
      size: `${cell.questions} questions`,
      effect: effectOf(cell.value),
      verdict,
      order,
      chance: cell[verdict] / cell.runs,
    })),
  );
  return {
    title: `${PREDICTIONS[prediction]}: the chance of each verdict`,
    subtitle: `Each bar is at least ${Math.min(...cells.map(({ runs }) => runs))} simulated studies.`,
    alt: `With 100 questions. ${registered.map(({ value, holds, fails, runs }) => `At ${effectOf(value)}, it holds in ${percent(holds / runs)} and fails in ${percent(fails / runs)}.`).join(" ")}`,
    rows,
    spec: {
      usermeta: { needsWidth: true },
      ...panels("size", distinct(rows.map(({ size }) => size)), {
        height: 140,
        mark: "bar",
        encoding: {
          x: inOrder("effect", EFFECTS[prediction]),
          y: shareAxis("chance", "Simulated studies"),
          color: { ...inOrder("verdict"), scale: VERDICT_SCALE },
          order: { field: "order", type: "quantitative" },
        },
      }),
    },
  };
}
