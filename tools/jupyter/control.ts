// The kernel's control channel and heartbeat. They have a thread of their own, so they answer while a cell is in a loop.
import { parentPort, workerData } from "node:worker_threads";
import { Reply, Router } from "zeromq";
import { codeOf } from "../../lib/errors.js";
import { addressOf, framesOf, received, replyTo, type Connection } from "./wire.js";

export interface Control {
  connection: Connection;
  /** The answer to a `kernel_info_request`. */
  info: object;
  /** This thread sets it to 1 for an interrupt, and the main one sets it back. */
  asked: Int32Array;
}

const PATIENCE_MS = 1000;
const WATCH_MS = 250;
const STUCK_MS = 5000;

const { connection, info, asked } = workerData as Control;
const control = new Router();
const heartbeat = new Reply();

let interruptedAt = 0;

function interrupt(): void {
  interruptedAt = Date.now();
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

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Jupyter starts a kernel in a session of its own, so a closed terminal doesn't reach it, and it would go on spending. */
function endWithJupyter(): void {
  const { JPY_PARENT_PID } = process.env;
  if (!JPY_PARENT_PID) return;
  // On Windows the variable holds a handle, and not a process id.
  const jupyter = process.platform === "win32" ? process.ppid : Number(JPY_PARENT_PID);
  const isChild = process.ppid === jupyter;
  const watch = setInterval(() => {
    if (exists(jupyter) && (!isChild || process.ppid === jupyter)) return;
    clearInterval(watch);
    // That ends the loop below, as a request to shut down does.
    control.close();
  }, WATCH_MS).unref();
}

endWithJupyter();
void beat();
await control.bind(addressOf(connection, "control"));
for await (const request of received<object>(connection.key, control)) {
  const type = request.header.msg_type;
  const content = type === "kernel_info_request" ? info : type === "shutdown_request" ? request.content : {};
  await control.send(framesOf(connection.key, replyTo(request, content)));
  if (type === "interrupt_request") interrupt();
  if (type === "shutdown_request") break;
}
if (!control.closed) control.close();
heartbeat.close();
// Jupyter interrupts a kernel just before it asks it to shut down, and a second interrupt would drop the calls in flight.
if (Date.now() - interruptedAt > PATIENCE_MS) interrupt();
parentPort?.postMessage("shutdown");
// Jupyter may be gone, or willing to wait for long, so a kernel that is stuck in a loop must end itself.
setTimeout(() => Atomics.load(asked, 0) && process.kill(process.pid, "SIGKILL"), STUCK_MS);
