// The package's public surface. Every name here keeps working in later releases, so there are few.
export { readReply, type Answer } from "./debate/read-reply.js";
export { CrowdsError } from "./errors.js";
export { generateQuestions, type QuestionSettings } from "./questions/generate.js";
export type { Question } from "./questions/question.js";
export { readVotes } from "./scoring/votes-file.js";
export { score, type Score } from "./scoring/score.js";
export type { Vote } from "./scoring/votes.js";
