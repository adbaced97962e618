// The records that the program has made so far. It knows each one's name and type before its values, and so before
// the engine or the provider hear of it.
import * as pulumi from "@pulumi/pulumi";
import { unlessInvalid } from "../../base/errors";
import { parseName } from "../../dns/name";
import { fromEngine, UNKNOWN } from "../../dns/unknown";
import type { Context, Identity, Props } from "../../lifecycle/inputs";
import { identityOf } from "../../lifecycle/program";
import { peek, perRun, urnOf } from "../sdk/internals";

/** The inputs that say which record it is. Each may take its own time. */
const IDENTIFYING = ["name", "type", "routing", "zone", "aws", "owner", "__aws", "__hold", "__keep"];

interface Declared {
  readonly urn: string;
  readonly contributor?: string;
  /** Those of `IDENTIFYING`, with `UNKNOWN` for each that has not arrived. */
  readonly inputs: Record<string, unknown>;
}

const run = perRun(() => ({ urns: new Set<string>(), byName: new Map<string, Declared[]>() }));

const canonical = (name: unknown): string | undefined =>
  typeof name === "string" ? unlessInvalid(() => parseName(name)) : undefined;

export function declare(record: pulumi.Resource, given: pulumi.Inputs, contributor?: string): void {
  const { urns, byName } = run();
  const declared: Declared = { urn: urnOf(record), contributor, inputs: {} };
  const arrive = (key: string, value: unknown): void => {
    declared.inputs[key] = value;
    const name = key === "name" ? canonical(value) : undefined;
    if (name) byName.set(name, [...(byName.get(name) ?? []), declared]);
  };
  urns.add(declared.urn);
  for (const key of IDENTIFYING) {
    const input: unknown = given[key];
    const isPlain = typeof input !== "object";
    arrive(key, isPlain ? fromEngine(input) : UNKNOWN);
    // An input that is rejected fails the record's own registration.
    if (!isPlain) peek(input).then(({ value }) => arrive(key, value), Boolean);
  }
}

export function declaredUrns(): ReadonlySet<string> {
  return run().urns;
}

export const declaredNames = (): string[] => [...run().byName.keys()];

export function declaredAt(name: unknown): Identity[] {
  return (run().byName.get(canonical(name) ?? "") ?? []).map(({ urn, contributor, inputs }) =>
    identityOf({ ...inputs, __context: { urn, contributor } } as Props),
  );
}

/** A record's context, with the program's other records at its name and at the name that it points to. */
export async function withNeighbours({ __context, name, alias, targets }: pulumi.Inputs): Promise<Context> {
  const context = (await __context) as Context;
  const [own, pointer, hostnames] = (await peek([name, alias, targets])).value as [string, unknown, unknown];
  const names = [own, (pointer as { dnsName?: unknown } | undefined)?.dnsName, [hostnames].flat()[0]];
  const neighbours = names.flatMap(declaredAt).filter(({ urn }) => urn !== context.urn);
  return neighbours.length > 0 ? { ...context, run: { ...context.run, neighbours } } : context;
}
