// One call as `ask` takes it, whether it comes from a study or stands alone.
import type { Calibration, Mind } from "../debate/plan.js";
import type { Completion } from "./providers/outcome.js";
import type { ChatRequest } from "./providers/request.js";
import type { Route } from "./providers/route.js";
import type { Reply, Slot } from "./record/entries.js";

export interface Job {
  slot: Slot;
  mind: Mind;
  route: Route;
  /** With no secret, and no calibration. */
  request: ChatRequest;
  calibration?: Calibration & { text: string };
  /** Dollars for the whole folder. */
  budget?: number;
  /** Lower ranks go first. */
  rank: number;
  /** In a chat: the same mind's last reply, from which the count of tokens must grow. */
  before?: Reply;
  /** A simulated mind's reply. No request is sent. */
  simulated?: string;
  /** Throws where the call should no longer be made. */
  guard?: () => void;
  /** What to record beside the reply, such as its vote. */
  read: (made: Completion) => Pick<Reply, "vote" | "reason"> & Partial<Reply>;
}
