// Hand-made steps, in the shapes that test/engine/cli-diff.test.ts meets in the real engine.
import { parseDeclaration } from "../../provider/dns/parse-declaration";
import { kubeRoute53 } from "./command";

export const ZONE = { id: "Z1", name: "example.com", private: false };
export const PRIVATE = { id: "Z2", name: "example.com", private: true };
export const ELB = "web-1.us-east-1.elb.amazonaws.com";
let count = 0;

type Args = Record<string, unknown>;
interface Stored {
  status?: string;
  claimed?: boolean;
  zone?: typeof ZONE;
  resource?: object;
  outputs?: object;
}

export function next({ __hold, secrets, resource = `r${count + 1}`, ...args }: Args) {
  const urn = `urn:pulumi:dev::test::pulumi-nodejs:dynamic/route53:Record::${resource}`;
  count++;
  const { inputs } = parseDeclaration({ name: "www.example.com", ...args });
  return { urn, inputs: { ...inputs, __hold, __context: { urn, defaultOwner: "o/test/dev", secrets } } };
}

export function old(args: Args, { status = "published", claimed = true, zone = ZONE, resource, outputs }: Stored = {}) {
  const { urn, inputs } = next(args);
  const stored = {
    ...inputs,
    status,
    zoneId: zone.id,
    __state: { zone, written: claimed ? [] : undefined },
    ...outputs,
  };
  return { urn, id: `id${count}`, inputs, outputs: stored, ...resource };
}

export const step = (op: string, oldState?: { urn: string }, newState?: { urn: string }) => ({
  op,
  urn: (newState ?? oldState)!.urn,
  oldState,
  newState,
});
export const create = (args: Args) => step("create", undefined, next(args));
export const remove = (args: Args, stored?: Stored) => step("delete", old(args, stored));
export const same = (args: Args) => step("same", old(args), next(args));
export const update = (from: Args, to: Args, stored?: Stored) => step("update", old(from, stored), next(to));
export const replace = (from: Args, to: Args, stored?: Stored) => step("replace", old(from, stored), next(to));
export const preview = (steps: object[], diagnostics?: object[]) => ({ steps, diagnostics, duration: 1 });
export const diff = (steps: object[], ...flags: string[]) => kubeRoute53(["diff", ...flags], preview(steps));

export const at = (...hosts: number[]) => ({ targets: hosts.map((host) => `192.0.2.${host}`) });
export const txt = (...values: string[]) => ({ type: "TXT", values });
export const weighted = (setIdentifier: string, weight: unknown = 1) => ({ routing: { setIdentifier, weight } });
export const shared = { shared: true };
export const secretZone = (zone: string) => ({ zone, secrets: ["zone"] });
export const A1 = "www.example.com A 192.0.2.1 (TTL 300)";
