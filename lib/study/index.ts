// The public names for debates and studies that need no files.
export type { Debate } from "../debate/debate.js";
export type { Message } from "../debate/messages.js";
export type { Heard } from "../debate/prompts.js";
export type { Asking, Protocol, Said, Seat, Table } from "../debate/protocol.js";
export { simulate } from "../debate/simulated.js";
export { debate, promptFor, type Turn } from "./by-hand.js";
export { replayDebates, simulateDebates } from "./offline.js";
export { messagesFor } from "./sent.js";
export type { Study } from "./study.js";
export { answersOf, pollsOf, votesOf } from "./subject.js";
