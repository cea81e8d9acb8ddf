// From a study's debates to its table of votes.
import { readExactly } from "../debate/read-reply.js";
import { walk, type Debate } from "../debate/talk.js";
import { isRefusal } from "../minds/outcome.js";
import type { Vote } from "../scoring/votes.js";
import { replyTo, testTopics } from "./replay.js";
import type { Study } from "./study.js";

/** By crowd, question, round and mind. */
export function votesIn(debates: Debate[]): Vote[] {
  const order = [...new Set(debates.map(({ crowd }) => crowd.name))];
  const sorted = debates.toSorted((one, other) => order.indexOf(one.crowd.name) - order.indexOf(other.crowd.name));
  return sorted.flatMap(({ crowd, question, answers }) =>
    answers.flatMap((heard, round) =>
      heard.map(({ seat, vote }): Vote => {
        const mind = crowd.minds.find((member) => member.seat === seat);
        return {
          crowd: crowd.name,
          question: question.id,
          round,
          mind: seat,
          answer: vote,
          truth: question.answer,
          role: mind ? "member" : "planted",
          simulated: mind?.simulate !== undefined,
          model: mind?.model,
          options: question.options.length,
        };
      }),
    ),
  );
}

/** A finished study's votes under the rival reader. What the minds were shown is still what our reader made of the replies. */
export function exactVotes(study: Study): Vote[] {
  const debates = testTopics(study).map((topic) =>
    walk(study.plan, topic, (call) => {
      const reply = replyTo(study, call);
      return {
        vote:
          reply && !isRefusal(reply.finish)
            ? readExactly(reply.text, call.question.options, study.plan.answerWith)
            : null,
        reason: "",
      };
    }),
  );
  return votesIn(debates);
}
