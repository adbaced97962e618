// Any part of a kubeconfig may be a credential, so no error repeats one.
import { afterEach, expect, test, vi } from "vitest";
import { discover } from "../../provider/kubernetes/discovery/discover";
import { DiscoveryError } from "../../provider/kubernetes/discovery/errors";
import { accessOf } from "../../provider/kubernetes/discovery/kubeconfig";
import { freePort } from "../support/api-server";

const port = await freePort();
afterEach(() => void vi.restoreAllMocks());

/** The user's entry is on line 6. */
const withUser = (user: string) => `current-context: c
contexts: [{ name: c, context: { cluster: c, user: u } }]
clusters: [{ name: c, cluster: { server: "https://127.0.0.1:${port}" } }]
users:
  - name: u
    user: ${user}
`;
const plugin = (script: string) =>
  withUser(JSON.stringify({ exec: { command: process.execPath, args: ["-e", script] } }));

test.each([
  ["an alias with no anchor", withUser("{ password: *hunter }"), /at line 6/],
  ["an alias inside its anchor", withUser("{ token: &hunter { hunter: *hunter } }"), /at line 6/],
  ["a merge of what is no map", withUser("{ <<: hunter }"), /malformed/],
  ["a bad escape", withUser('{ password: "hunter\\q" }'), /at line 6/],
  ["a reserved character", withUser("{ password: @hunter }"), /at line 6/],
  ["a tag with no handle", withUser("{ password: !hunter!2 x }"), /at line 6/],
  ["an unknown tag", withUser("{ password: !hunter x }"), /ECONNREFUSED/],
  ["a map as a key", withUser("{ password: {{ hunter }} }"), /ECONNREFUSED/],
  ["broken JSON", '{"users": [{"token": "hunter" "x"}]}', /at line 1/],
  ["a key in place of its path", withUser("{ client-key: hunter }"), /client-key cannot be read/],
  ["text that runs on into the context's name", "current-context: c\n  hunter\n", /has no context/],
  ["a whole command line as the command", withUser("{ exec: { command: login --password hunter } }"), /is missing/],
  ["a plugin that prints its secret", plugin("console.error('hunter'); process.exit(3)"), /failed \(3\)/],
  ["a plugin that prints no JSON", plugin("console.log('hunter')"), /no ExecCredential/],
  ["an argument that no process can take", plugin("hunter\0"), /ERR_INVALID_ARG_VALUE/],
])("%s", async (_, kubeconfig, expected) => {
  const warned = vi.spyOn(process, "emitWarning");
  const error = await discover({ kubeconfig }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(DiscoveryError);
  expect(error.message).toMatch(expected);
  expect(error.stack).not.toContain("hunter");
  expect(warned).not.toHaveBeenCalled();
});

test("the text of a kubeconfig in KUBECONFIG, which takes paths", () =>
  expect(() => accessOf({}, { KUBECONFIG: `token: ${"hunter".repeat(100)}` })).toThrow(/^(?!.*hunter).*ENAMETOOLONG/s));
