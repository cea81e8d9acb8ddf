// Starts a tslab kernel that a user can write in: node launcher.js CONNECTION_FILE
// Each mend below leans on tslab's internals, so its version is pinned, and tests/kernel.test.ts tries each.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { inspect } from "node:util";
import type * as TypeScript from "typescript";
import { CrowdsError } from "../../lib/errors.js";
import { packagePath } from "../../lib/package.js";
import { showFailedChecks } from "../../lib/show/lesson.js";
import { replaceTranslation, shareScope, tslabGlobals, type Executor } from "./semantics.js";

interface Socket {
  send(frames: unknown): Promise<void>;
  close(): void;
}

interface Server {
  iopub: Socket;
  handler: Handler;
  bindSocket: (this: Server, socket: Socket, port: number) => Promise<void>;
  handleShellMessage: (this: Server, socket: Socket, ...frames: Buffer[]) => Promise<void>;
}

interface Handler {
  executor: Executor;
  handleExecute: (this: Handler, request: { code: string }, ...writers: unknown[]) => Promise<unknown>;
}

const require = createRequire(import.meta.url);
const fromTslab = createRequire(require.resolve("tslab"));
const ts = fromTslab("@tslab/typescript-for-tslab") as typeof TypeScript;
const { ZmqServer, JupyterHandlerImpl } = require("tslab/dist/jupyter.js") as {
  ZmqServer: { prototype: Server };
  JupyterHandlerImpl: { prototype: Handler };
};
const { startKernel } = require("tslab/dist/main.js") as { startKernel: (options: object) => void };

// Cells get this very package, and the statistics that it uses, wherever their notebook lies.
const folderOf = (name: string, from: NodeJS.Require): string =>
  (from.resolve.paths(name) ?? []).map((folder) => join(folder, name)).find((folder) => existsSync(folder)) ?? "";
const modules = join(process.cwd(), "node_modules");
const provided = new Map([
  ["crowds-of-minds", packagePath("")],
  ["simple-statistics", folderOf("simple-statistics", require)],
]);
if (!existsSync(join(modules, "@types"))) provided.set("@types", dirname(folderOf("@types/node", fromTslab)));
for (const method of ["readFile", "fileExists", "directoryExists", "getDirectories"] as const) {
  const original = ts.sys[method].bind(ts.sys) as (path: string) => never;
  ts.sys[method] = (path: string) => {
    const [name = "", ...rest] = join(path)
      .slice(modules.length + 1)
      .split(/[/\\]/);
    const folder = join(path).startsWith(modules) && provided.get(name);
    return original(folder ? join(folder, ...rest) : path);
  };
}

// tslab's TypeScript is older than ES2023, whose methods every supported Node has.
const ES2023 = `/// <reference lib="es2023" />
${["Array", "ReadonlyArray"]
  .map(
    (list) => `interface ${list}<T> {
    toSorted(compare?: (one: T, other: T) => number): T[];
    toReversed(): T[];
    toSpliced(start: number, count?: number, ...items: T[]): T[];
    with(index: number, value: T): T[];
  }`,
  )
  .join("\n")}`;
const readFile = ts.sys.readFile.bind(ts.sys);
ts.sys.readFile = (path) => (path.endsWith("lib.es2022.d.ts") ? `${readFile(path)}\n${ES2023}` : readFile(path));

// tslab doesn't await what it publishes, so after about 500 messages in a row it loses output, and the idle status that
// clients wait for. With no high-water mark, a publisher holds what a slow client hasn't taken.
function queued(socket: Socket): Socket {
  let last = Promise.resolve();
  Object.assign(socket, { sendHighWaterMark: 0 });
  return {
    send: (frames) => (last = last.then(() => socket.send(frames)).catch(() => undefined)),
    close: () => void last.then(() => socket.close()),
  };
}

const { bindSocket, handleShellMessage } = ZmqServer.prototype;
ZmqServer.prototype.bindSocket = function (socket, port) {
  if (socket === this.iopub) {
    this.iopub = queued(socket);
    const { executor } = this.handler;
    shareScope(ts, executor);
    // A live run listens for the interrupt too. The cell then waits for it to land its calls, and to say so.
    const { interrupt } = executor;
    executor.interrupt = () => void (process.listenerCount("SIGINT") > 1 || interrupt());
  }
  return bindSocket.call(this, socket, port);
};

// On Windows, Jupyter interrupts by a message and not by a signal.
ZmqServer.prototype.handleShellMessage = function (socket, ...frames) {
  const header = frames[frames.findIndex((frame) => frame.toString() === "<IDS|MSG>") + 2];
  if (!/"msg_type":\s*"interrupt_request"/.test(String(header)))
    return handleShellMessage.call(this, socket, ...frames);
  process.emit("SIGINT");
  return Promise.resolve();
};

// As in IPython, a cell of `%reset` forgets every name, so that one notebook can't lean on, or trip over, another's.
const { handleExecute } = JupyterHandlerImpl.prototype;
JupyterHandlerImpl.prototype.handleExecute = function (request, ...writers) {
  if (request.code === "%reset") this.executor.reset();
  return handleExecute.call(this, { ...request, code: request.code === "%reset" ? "" : request.code }, ...writers);
};

// Such an error's message is complete, so a cell shows no stack.
Object.defineProperty(CrowdsError.prototype, inspect.custom, {
  value(this: Error) {
    return this.message;
  },
});

// A headless kernel's input is a pipe from its parent, so it ends when the parent does, however that happens.
if (process.env.CROWDS_HEADLESS) process.stdin.resume().on("close", () => process.exit());
else showFailedChecks();

replaceTranslation();
startKernel({ configPath: process.argv[2], enableFindLocal: false });

const cells = tslabGlobals();
const own = cells.require;
cells.require = (name) => (provided.has(name) ? (require(name) as unknown) : own(name));
