// Fills a cache with 10,000 replies from a test server, and times hits while another process adds to it.
import { fork } from "node:child_process";
import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { model, range } from "../../dist/extras/index.js";

const [cache, given] = process.argv.slice(2);
const server = given ? undefined : fork(new URL("server.js", import.meta.url), ["0"], { execArgv: [] });
const [baseUrl] = server ? await once(server, "message") : [given];
const one = model({ baseUrl, model: "one" }, { cache, live: true });

if (given) {
  for (let n = 0; ; n++) await one.ask(`Another ${n}`).then(() => process.send(n));
} else {
  await Promise.all(range(10_000).map((n) => one.ask(`Question ${n}`)));
  const writer = fork(new URL(import.meta.url), [cache, baseUrl], { execArgv: [] });
  await once(writer, "message");
  const times = [];
  for (const n of range(10_000)) {
    const began = performance.now();
    await one.ask(`Question ${n}`);
    times.push(performance.now() - began);
    await setImmediate();
  }
  times.sort((a, b) => a - b);
  console.log(
    `  ms for a hit: ${times[5000].toFixed(2)}, and ${times[9900].toFixed(2)} at the 99th percentile. The target is 5.`,
  );
  writer.kill();
  server.disconnect();
}
