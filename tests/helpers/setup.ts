import fc from "fast-check";
import { vi } from "vitest";

fc.configureGlobal({ seed: 20261001, numRuns: 60 });

// No test may see the keys of the person who runs it.
for (const name of Object.keys(process.env)) if (/_API_KEY$|^OPENAI_|^INIT_CWD$/.test(name)) delete process.env[name];

// Progress and notices from runs in this process. Tests of what users are told go through the command line.
vi.spyOn(process.stderr, "write").mockImplementation(() => true);
