// The yardstick: the registered study's 4,470 calls, 1,600 of them with the calibration, and nothing else.
import { readFileSync } from "node:fs";
import OpenAI from "openai";

const [baseURL, calibrationFile] = process.argv.slice(2);
const client = new OpenAI({ baseURL, apiKey: "unused", maxRetries: 0 });
const calibration = readFileSync(calibrationFile, "utf8");
let next = 0;

async function worker() {
  while (next < 4470) {
    const system = next >= 70 && next % 11 < 4 ? calibration : "Answer the question.";
    const messages = [
      { role: "system", content: system },
      { role: "user", content: `${next++} ${"word ".repeat(200)}` },
    ];
    await client.chat.completions.create({ model: "one", max_tokens: 600, messages });
  }
}

await Promise.all(Array.from({ length: 32 }, worker));
