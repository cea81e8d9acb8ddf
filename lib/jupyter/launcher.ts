// Starts a tslab kernel: node launcher.js CONNECTION_FILE
// tslab doesn't await what it publishes, so after about 500 messages in a row it loses output, and the idle status that
// clients wait for. This puts a queue in front of that socket.
import { createRequire } from "node:module";

interface Socket {
  send(frames: unknown): Promise<void>;
  close(): void;
}

interface Server {
  iopub: Socket;
  bindSocket: (this: Server, socket: Socket, port: number) => Promise<void>;
}

interface Handler {
  executor: { reset(): void };
  handleExecute: (this: Handler, request: { code: string }, ...writers: unknown[]) => Promise<unknown>;
}

function queued(socket: Socket): Socket {
  let last = Promise.resolve();
  return {
    send: (frames) => (last = last.then(() => socket.send(frames)).catch(() => undefined)),
    close: () => void last.then(() => socket.close()),
  };
}

const require = createRequire(import.meta.url);
const { ZmqServer, JupyterHandlerImpl } = require("tslab/dist/jupyter.js") as {
  ZmqServer: { prototype: Server };
  JupyterHandlerImpl: { prototype: Handler };
};
const { startKernel } = require("tslab/dist/main.js") as { startKernel: (options: object) => void };

const { bindSocket } = ZmqServer.prototype;
ZmqServer.prototype.bindSocket = function (socket, port) {
  // With no high-water mark, a publisher holds what a slow client hasn't taken, where it would otherwise drop it.
  if (socket === this.iopub) this.iopub = queued(Object.assign(socket, { sendHighWaterMark: 0 }));
  return bindSocket.call(this, socket, port);
};

// As in IPython, a cell of `%reset` forgets every name, so that one notebook can't lean on, or trip over, another's.
const { handleExecute } = JupyterHandlerImpl.prototype;
JupyterHandlerImpl.prototype.handleExecute = function (request, ...writers) {
  if (request.code !== "%reset") return handleExecute.call(this, request, ...writers);
  this.executor.reset();
  return handleExecute.call(this, { ...request, code: "" }, ...writers);
};

// A headless kernel's input is a pipe from its parent, so it ends when the parent does, however that happens.
if (process.env.CROWDS_HEADLESS) process.stdin.resume().on("close", () => process.exit());

startKernel({ configPath: process.argv[2], enableFindLocal: false });
