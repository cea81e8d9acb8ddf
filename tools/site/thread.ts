// Makes a share of the book, on a second core.
import { parentPort, workerData } from "node:worker_threads";
import { contentsOf, type Settings } from "./contents.js";
import { makeShare } from "./site.js";

const { settings, taken } = workerData as { settings: Settings; taken: Int32Array };
const made = await makeShare(contentsOf([], settings), taken);
parentPort?.postMessage([...made].map(([file, text]) => [file, typeof text === "string" ? text : [...text].join("")]));
