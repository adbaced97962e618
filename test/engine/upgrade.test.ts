// What a release stored must open in every later one. Each test/fixtures/format-N is a stack as version 0.N left it.
// To record one, add a folder with program.txt, others.json and, for `discover`, cluster.json. Then run this test at
// that release's commit with RECORD_FIXTURE=<folder>.
//
// others.json has
// - `seeded` and `adopted`: the records that the zone held first, and that the stack leaves or takes;
// - `excluded`: the resource that each of the two recorded runs left out;
// - `upgradeStep`: an edit that the program needs, and the advice that a run without it gives;
// - `unsettled`: the resources that the next `up` still updates;
// - `drifted`: the hosts among those whose markers a refresh finds out of date;
// - `frozen`: the hosts that keep their records when the addresses change.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { describe, expect, test } from "vitest";
import {
  apiServerPrograms,
  createStack,
  emulate,
  failed,
  markerNames,
  scratchFolder,
  startApiServer,
  succeeded,
  zoneLines,
} from "../support";

const FIXTURES = join(__dirname, "../fixtures");
const ZONES = [
  { id: "ZPUBLIC", name: "example.com" },
  { id: "ZPRIVATE", name: "example.com", private: true },
];
const KUBE_SYSTEM = { apiVersion: "v1", kind: "Namespace", metadata: { name: "kube-system" } };
/** Stands in state.json for the UID of `kube-system`, so that a new API server is the cluster that was read. */
const RECORDED_UID = "00000000-0000-0000-0000-000000000000";

const bin = await apiServerPrograms();

/** A program, a manifest or a record line after every load balancer has been rebuilt. */
const moved = (text: string) => text.replaceAll("192.0.2.", "203.0.113.").replaceAll("edge-1", "edge-2");
const linesOf = (emulator) => ZONES.flatMap(({ id }) => zoneLines(emulator, id).map((line) => `${id} ${line}`));
/** The zone, name, type and set identifier of a line. */
const identity = (line: string) => [...line.split(" ", 3), /\bid=([^ \]]+)/.exec(line)?.[1]].join(" ");
/** A line whose values are in an order that does not depend on the addresses. */
const words = (line: string) => line.split(/,? /).sort().join(" ");

/** A resource's inputs, less its loader and the mark that version 0.2 gave each text. */
const inputsIn = ({ inputs }) => ({ ...inputs, __provider: undefined, __boundaries: undefined });

async function startCluster(objects) {
  const cluster = await startApiServer(bin!);
  await cluster.install({ apiVersion: "externaldns.k8s.io/v1alpha1", kind: "DNSEndpoint" });
  await cluster.create(...objects);
  return {
    uid: (await cluster.get(KUBE_SYSTEM)).metadata.uid,
    env: { KUBECONFIG: cluster.kubeconfigFile() },
    async move() {
      for (const { status, ...manifest } of JSON.parse(moved(JSON.stringify(objects)))) {
        await (status ? cluster.setStatus(manifest, status) : cluster.patch(manifest, manifest));
      }
    },
  };
}

async function record(folder, program, { seeded, adopted, excluded = [] }, cluster) {
  const emulator = await emulate({ zones: [{ ...ZONES[0], records: [...seeded, ...adopted] }, ZONES[1]] });
  const stack = createStack(emulator, { env: cluster?.env });
  const [first, second] = excluded.map((name) => ["--exclude", `**::${name}`]);
  succeeded(await stack.up({ program, env: { EARLIER: "true" }, flags: first }));
  succeeded(await stack.up({ flags: second }));
  const isGiven = ({ Name, Type }) => Name === "example.com." && ["NS", "SOA"].includes(Type);
  const zones = ZONES.map((zone) => ({
    ...zone,
    records: emulator.recordSets(zone.id).filter((set) => !isGiven(set)),
  }));
  const { stdout } = succeeded(await stack.run(["stack", "export", "--show-secrets"]));
  const state = JSON.parse(cluster ? stdout.replaceAll(cluster.uid, RECORDED_UID) : stdout);
  const withoutPaths = (key, value) => (["sourcePosition", "stackTrace"].includes(key) ? undefined : value);
  writeFileSync(join(folder, "zones.json"), `${JSON.stringify(zones, undefined, 1)}\n`);
  writeFileSync(join(folder, "state.json"), `${JSON.stringify(state, withoutPaths, 1)}\n`);
}

for (const name of readdirSync(FIXTURES).filter((entry) => entry.startsWith("format-"))) {
  const folder = join(FIXTURES, name);
  const read = (file) => readFileSync(join(folder, file), "utf8");
  const [recorded, others] = [read("program.txt"), JSON.parse(read("others.json"))];
  const { upgradeStep } = others;
  const program = upgradeStep ? recorded.replace(upgradeStep.replace, upgradeStep.by) : recorded;
  const discovers = existsSync(join(folder, "cluster.json"));

  describe.skipIf(discovers && bin === undefined)(`a stack of ${name}`, () => {
    let starting: ReturnType<typeof startCluster> | undefined;
    const clusterOf = () => (discovers ? (starting ??= startCluster(JSON.parse(read("cluster.json")))) : undefined);

    async function open() {
      const cluster = await clusterOf();
      const emulator = await emulate({ zones: JSON.parse(read("zones.json")) });
      const stack = createStack(emulator, { env: cluster?.env });
      const file = join(scratchFolder(), "state.json");
      writeFileSync(file, read("state.json").replaceAll(RECORDED_UID, cluster?.uid));
      succeeded(await stack.run(["stack", "import", "--file", file], { program }));
      async function expectDestroyed() {
        succeeded(await stack.destroy());
        const left = ZONES.flatMap(({ id }) => [...zoneLines(emulator, id), ...markerNames(emulator, id)]);
        expect(left).toEqual(others.seeded.toSorted());
      }
      return { cluster, emulator, stack, expectDestroyed };
    }

    if (process.env.RECORD_FIXTURE === name) {
      test("is recorded", async () => record(folder, recorded, others, await clusterOf()));
    }

    test("previews with no changes but to markers, refreshes and is destroyed", async () => {
      const { emulator, stack, expectDestroyed } = await open();
      const resourceOf = (urn: string) => urn.split("::").at(-1);
      async function expectNoChanges(unsettled: string[]) {
        const { steps, diagnostics } = await stack.previewJson();
        // A claim that lacks the stack's id gets it in an update that shows nothing.
        const isStamp = ({ op, urn, oldState, newState }) =>
          op === "update" &&
          !unsettled.includes(resourceOf(urn)) &&
          isDeepStrictEqual(inputsIn(oldState), inputsIn(newState));
        const changing = steps
          .filter((step) => step.op !== "same" && !isStamp(step))
          .map(({ op, urn }) => `${op} ${resourceOf(urn)}`);
        // A component with `discover` gains the child that holds its deployment.
        const gained = discovers ? ["create found-deployment"] : [];
        expect(changing.sort()).toEqual([...gained, ...unsettled.toSorted().map((resource) => `update ${resource}`)]);
        const hostOf = (urn: string) => resourceOf(urn)?.replace(/^\w+\/|-\d$|\.example\.com.*/g, "");
        const settled = diagnostics.filter(({ urn = "" }) => !others.drifted?.includes(hostOf(urn)));
        expect(JSON.stringify(settled)).not.toMatch(/has drifted|is gone|could not read/);
      }

      await expectNoChanges(others.unsettled);
      const { output } = succeeded(await stack.refresh());
      // A refresh prints only its first few findings, and the state has all.
      const { deployment } = JSON.parse(succeeded(await stack.run(["stack", "export", "--show-secrets"])).stdout);
      const drifted = deployment.resources
        .filter(({ outputs }) => outputs?.drift)
        .map(({ outputs }) => /([\w.-]+)\.example\.com/.exec(JSON.stringify(outputs.fqdn))[1]);
      expect([...new Set(drifted)].sort(), output).toEqual(others.drifted ?? []);
      expect(output).not.toContain("deleted");
      // A refresh finds the interim claim that a resource has left, which then stays unsettled until it is gone.
      await expectNoChanges([...others.unsettled, ...(others.interim ?? [])]);
      expect(emulator.requests.filter(({ changes }) => changes)).toEqual([]);
      await expectDestroyed();
    });

    test("is upgraded, changes and is destroyed, with no record lost at any commit", async () => {
      const { cluster, emulator, stack, expectDestroyed } = await open();
      const before = linesOf(emulator);
      const lost = new Set<string>();
      const stopWatching = emulator.onCommit(() => {
        const present = linesOf(emulator).map(identity);
        for (const line of before) if (!present.includes(identity(line))) lost.add(line);
      });

      if (upgradeStep) {
        const { output } = failed(await stack.up({ program: recorded, flags: ["--continue-on-error"] }));
        expect(output).toContain(upgradeStep.advice);
      }
      const upgrade = succeeded(await stack.up({ program }));
      expect(linesOf(emulator), upgrade.output).toEqual(before);
      const { resources } = JSON.parse(
        succeeded(await stack.run(["stack", "export", "--show-secrets"])).stdout,
      ).deployment;
      const lacksId = ({ outputs }) => outputs?.__state?.written && !outputs.owner && !outputs.__state.stackId;
      // A child that is only kept is never written.
      expect(resources.filter(lacksId).filter(({ urn }) => !urn.includes("/kept."))).toEqual([]);

      await cluster?.move();
      const change = succeeded(await stack.up({ program: moved(program), flags: ["--refresh"] }));
      const isFrozen = (line: string) => others.frozen.some((host) => line.includes(` ${host}.example.com `));
      const expected = before.map((line) => (isFrozen(line) ? line : moved(line)));
      expect(linesOf(emulator).map(words).sort(), change.output).toEqual(expected.map(words).sort());

      stopWatching();
      expect([...lost]).toEqual([]);
      await expectDestroyed();
    });
  });
}
