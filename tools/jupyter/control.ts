// The kernel's control channel and heartbeat. They have a thread of their own, so they answer while a cell is in a loop.
import { parentPort, workerData } from "node:worker_threads";
import { Reply, Router } from "zeromq";
import { addressOf, framesOf, received, replyTo, type Connection } from "./wire.js";

export interface Control {
  connection: Connection;
  /** The answer to a `kernel_info_request`. */
  info: object;
  /** This thread sets it to 1 for an interrupt, and the main one sets it back. */
  asked: Int32Array;
}

const PATIENCE_MS = 1000;

const { connection, info, asked } = workerData as Control;
const control = new Router();
const heartbeat = new Reply();

function interrupt(): void {
  Atomics.store(asked, 0, 1);
  parentPort?.postMessage("interrupt");
  // Code that is not a cell's own never looks at `asked`. A signal can stop it, except on Windows, where one would kill.
  if (process.platform !== "win32")
    setTimeout(() => Atomics.load(asked, 0) && process.kill(process.pid, "SIGINT"), PATIENCE_MS);
}

async function beat(): Promise<void> {
  await heartbeat.bind(addressOf(connection, "hb"));
  for await (const frames of heartbeat) await heartbeat.send(frames);
}

void beat();
await control.bind(addressOf(connection, "control"));
for await (const request of received<object>(connection.key, control)) {
  const type = request.header.msg_type;
  const content = type === "kernel_info_request" ? info : type === "shutdown_request" ? request.content : {};
  await control.send(framesOf(connection.key, replyTo(request, content)));
  if (type === "interrupt_request" || type === "shutdown_request") interrupt();
  if (type === "shutdown_request") break;
}
control.close();
heartbeat.close();
parentPort?.postMessage("shutdown");
