#!/usr/bin/env node
import { run } from "./program";
import { EXIT } from "./terminal";

// A reader such as `head` may leave early. The work goes on, since stopping a release half-way would help nobody.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`error: Cannot write the output: ${error.message}\n`);
  process.exit(EXIT.error);
});
// With `2>&1` the same reader is behind standard error, whose own failure has nowhere to be reported.
process.stderr.on("error", () => {});

void run(process.argv.slice(2), process).then((code) => (process.exitCode = code));
