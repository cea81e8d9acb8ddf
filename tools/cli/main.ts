#!/usr/bin/env node
// The `crowds` command.
import { codeOf } from "../../lib/errors.js";
import { runCommand } from "./commands.js";

// A reader such as `head` may close the pipe early, and a terminal may close under a run.
for (const stream of [process.stdout, process.stderr])
  stream.on("error", (error) => {
    if (!["EPIPE", "EIO"].includes(codeOf(error) ?? "")) process.exitCode = 1;
  });

const exitCode = await runCommand(process.argv.slice(2));
if (exitCode !== 0) process.exitCode = exitCode;
