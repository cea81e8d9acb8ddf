import fc from "fast-check";

/** Each debate is its rounds, such as "AAB- AAAA": a letter for each mind, and a dash for a missing vote. The truth is A. */
export function votesOf(debates, crowd = "A") {
  return debates.flatMap((debate, question) =>
    debate.split(" ").flatMap((ballots, round) =>
      [...ballots].map((answer, mind) => ({
        crowd,
        question: `q${question}`,
        round,
        mind,
        answer: answer === "-" ? null : answer,
        truth: "A",
        options: 4,
      })),
    ),
  );
}

export const times = (count, debate) => Array(count).fill(debate);

const round = fc.string({ unit: fc.constantFrom(..."AABCD-"), minLength: 4, maxLength: 4 });
export const anyDebates = fc.array(
  fc.tuple(round, round).map((rounds) => rounds.join(" ")),
  { minLength: 1, maxLength: 20 },
);
