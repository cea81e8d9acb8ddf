// Jupyter's messages, as they cross a socket.
import { createHmac, randomUUID } from "node:crypto";

const DELIMITER = "<IDS|MSG>";
const SESSION = randomUUID();

export const CHANNELS = ["shell", "iopub", "stdin", "control", "hb"] as const;
export type Channel = (typeof CHANNELS)[number];

/** What a connection file holds. */
export type Connection = { transport: string; ip: string; key: string } & Record<`${Channel}_port`, number>;

interface Header {
  msg_id: string;
  msg_type: string;
}

export interface Envelope<Content = object> {
  /** The way back to the sender. */
  route: Uint8Array[];
  header: Header;
  parent: Partial<Header>;
  content: Content;
}

export function addressOf(connection: Connection, channel: Channel): string {
  const { transport, ip } = connection;
  return `${transport}://${ip}${transport === "ipc" ? "-" : ":"}${connection[`${channel}_port`]}`;
}

/** `cause` is the request that it answers, or that led to it. */
export function envelope(type: string, content: object, cause?: Envelope): Envelope {
  const about = { session: SESSION, username: "crowds", date: new Date().toISOString(), version: "5.3" };
  const header = { msg_id: randomUUID(), msg_type: type, ...about };
  return { route: cause?.route ?? [], header, parent: cause?.header ?? {}, content };
}

export function replyTo(request: Envelope, content: object): Envelope {
  return envelope(request.header.msg_type.replace(/request$/, "reply"), { status: "ok", ...content }, request);
}

function signatureOf(key: string, parts: string[]): string {
  return key && createHmac("sha256", key).update(parts.join("")).digest("hex");
}

export function framesOf(key: string, { route, header, parent, content }: Envelope): (string | Uint8Array)[] {
  const parts = [header, parent, {}, content].map((part) => JSON.stringify(part));
  return [...route, DELIMITER, signatureOf(key, parts), ...parts];
}

/** Those that are signed with the key. */
export async function* received<Content>(
  key: string,
  socket: AsyncIterable<Buffer[]>,
): AsyncGenerator<Envelope<Content>> {
  for await (const frames of socket) {
    const start = frames.map(String).indexOf(DELIMITER);
    const [signature, ...parts] = frames.slice(start + 1, start + 6).map(String);
    if (signature !== signatureOf(key, parts)) continue;
    const [header, parent, , content] = parts.map((part): unknown => JSON.parse(part));
    yield { route: frames.slice(0, start), header, parent, content } as Envelope<Content>;
  }
}
