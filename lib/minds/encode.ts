// A request as JSON bytes. A calibration is most of each request that carries it, so it is encoded only once.
import { ensure } from "../lists.js";
import type { ChatRequest } from "./request.js";

export function encoder(): (request: ChatRequest) => Buffer {
  const systems = new Map<string, Buffer>();
  return ({ messages: [system, user], ...fields }) =>
    Buffer.concat([
      Buffer.from(`${JSON.stringify(fields).slice(0, -1)},"messages":[`),
      ensure(systems, system.content, () => Buffer.from(JSON.stringify(system))),
      Buffer.from(`,${JSON.stringify(user)}]}`),
    ]);
}
