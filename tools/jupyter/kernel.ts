// A Jupyter client, just large enough to run cells on a kernel of its own.
import { spawn, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Dealer, Subscriber } from "zeromq";
import { CrowdsError } from "../../lib/errors.js";
import type { Bundle } from "../../lib/show/html.js";
import { LAUNCHER } from "./spec.js";
import { addressOf, CHANNELS, envelope, framesOf, received, type Connection } from "./wire.js";

const START_SECONDS = 120;
const CELL_SECONDS = 600;

export interface Message {
  type: string;
  content: {
    status?: string;
    execution_state?: string;
    execution_count?: number;
    evalue?: string;
    name?: string;
    text?: string;
    data?: Bundle;
    transient?: { display_id?: string };
  };
}

async function freePorts(): Promise<number[]> {
  const servers = CHANNELS.map(() => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

export class Kernel {
  private readonly key = randomUUID();
  private readonly folder = mkdtempSync(join(tmpdir(), "crowds-"));
  private readonly shell = new Dealer({ linger: 0 });
  private readonly control = new Dealer({ linger: 0 });
  private readonly iopub = new Subscriber({ linger: 0, receiveHighWaterMark: 0 });
  private readonly listeners = new Map<string, (message: Message) => void>();
  private child?: ChildProcess;
  private died?: Promise<never>;

  /** Starts a kernel for `work`, and ends it afterwards. With no `cwd`, it works in an empty folder. */
  static async use<T>(cwd: string | null, env: NodeJS.ProcessEnv, work: (kernel: Kernel) => Promise<T>): Promise<T> {
    const kernel = new Kernel();
    try {
      await kernel.start(cwd ?? kernel.folder, env);
      return await work(kernel);
    } finally {
      kernel.child?.kill("SIGKILL");
      await kernel.died?.catch(() => undefined);
      for (const socket of [kernel.shell, kernel.control, kernel.iopub]) socket.close();
      rmSync(kernel.folder, { recursive: true, force: true });
    }
  }

  async execute(code: string): Promise<Message[]> {
    const messages = await this.request("execute_request", { code });
    if (!messages) throw new CrowdsError(`A cell ran for more than ${CELL_SECONDS} s.`);
    return messages;
  }

  interrupt(mode: "signal" | "message" = "message"): void {
    if (mode === "signal") this.child?.kill("SIGINT");
    else void this.control.send(framesOf(this.key, envelope("interrupt_request", {})));
  }

  private async start(cwd: string, env: NodeJS.ProcessEnv): Promise<void> {
    // Sockets in a private folder need no network, and can't collide as ports can. Windows has none.
    const isTcp = process.platform === "win32";
    const ports = isTcp ? await freePorts() : CHANNELS.map((_, index) => index + 1);
    const connection = {
      transport: isTcp ? "tcp" : "ipc",
      ip: isTcp ? "127.0.0.1" : join(this.folder, "k"),
      key: this.key,
      ...Object.fromEntries(CHANNELS.map((name, index) => [`${name}_port`, ports[index]])),
    } as Connection;
    const file = join(this.folder, "connection.json");
    writeFileSync(file, JSON.stringify(connection));
    const child = (this.child = spawn(process.execPath, [LAUNCHER, file], {
      cwd,
      env: { ...process.env, ...env },
      stdio: ["pipe", "ignore", "pipe"],
    }));
    let said = "";
    child.stderr.on("data", (chunk: Buffer) => (said = (said + chunk.toString()).slice(-2000)));
    this.died = once(child, "close").then(() =>
      Promise.reject(new CrowdsError(`The kernel ended unexpectedly. ${said}`)),
    );
    this.died.catch(() => undefined);
    this.iopub.subscribe();
    for (const channel of ["shell", "control", "iopub"] as const) {
      this[channel].connect(addressOf(connection, channel));
      this.listen(this[channel]).catch(() => undefined);
    }
    // A subscriber misses what was published before it joined, so ask until a whole answer comes through.
    for (let waited = 0; !(await this.request("kernel_info_request", {}, 0.5)); waited += 0.5) {
      if (waited > START_SECONDS) throw new CrowdsError(`The kernel didn't start in ${START_SECONDS} s. ${said}`);
    }
  }

  private async listen(socket: Dealer | Subscriber): Promise<void> {
    for await (const { header, parent, content } of received<Message["content"]>(this.key, socket))
      this.listeners.get(parent.msg_id ?? "")?.({ type: header.msg_type, content });
  }

  /** Everything that a request caused, once both its reply and the idle status are in. Undefined at the deadline. */
  async request(type: string, content: object, seconds = CELL_SECONDS): Promise<Message[] | undefined> {
    const request = envelope(type, content);
    const id = request.header.msg_id;
    let deadline: NodeJS.Timeout | undefined;
    const answered = new Promise<Message[] | undefined>((resolve) => {
      const messages: Message[] = [];
      let awaited = 2;
      deadline = setTimeout(() => resolve(undefined), 1000 * seconds);
      this.listeners.set(id, (message) => {
        messages.push(message);
        if ((message.type.endsWith("_reply") || message.content.execution_state === "idle") && --awaited === 0)
          resolve(messages);
      });
    });
    try {
      await this.shell.send(framesOf(this.key, request));
      return await Promise.race([answered, this.died ?? answered]);
    } finally {
      clearTimeout(deadline);
      this.listeners.delete(id);
    }
  }
}
