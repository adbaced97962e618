import { expect, test } from "vitest";
import { kubeRoute53 } from "./command";

const DIFF = ["diff"];
const SETTINGS = ["import", "--external-dns", "-"];

test.each([
  [DIFF, "\n", 5_000_001, "over 5,000,000 lines"],
  [DIFF, "\r", 5_000_001, "over 5,000,000 lines"],
  [DIFF, "[", 5_000_001, "over 5,000,000 JSON values"],
  [SETTINGS, "- a\n", 100_001, "over 100,000 lines"],
  [SETTINGS, "[", 250_001, "over 250,000 YAML tokens"],
  [SETTINGS, "- ", 125_001, "over 250,000 YAML tokens"],
])("%j refuses %j, %i times", async (command, piece, times, message) => {
  const stderr = expect.stringContaining(message);
  expect(await kubeRoute53(command, piece.repeat(times))).toEqual({ code: 2, stdout: "", stderr });
});
