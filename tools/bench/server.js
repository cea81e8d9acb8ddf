// A test server on loopback that answers every call after a fixed delay. Its replies come from no model.
import { createServer } from "node:http";

const delay = Number(process.argv[2]);
let calls = 0;

const server = createServer((request, response) => {
  let head = "";
  request.on("data", (chunk) => (head ||= chunk.toString("utf8", 0, 100)));
  request.on("end", () => {
    const content = `ANSWER: ${"ABCD"[calls++ % 4]}\nReason: This reply comes from a test server, and is about as long as the one sentence of reason that a model gives.`;
    const usage = { prompt_tokens: Math.round(request.headers["content-length"] / 4), completion_tokens: 40 };
    const body = JSON.stringify({
      model: /"model":"(\w+)"/.exec(head)[1],
      choices: [{ message: { content }, finish_reason: "stop" }],
      usage,
    });
    setTimeout(() => response.writeHead(200, { "content-type": "application/json" }).end(body), delay);
  });
});
server.listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}/v1`));
process.on("disconnect", () => process.exit());
