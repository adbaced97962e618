import * as pulumi from "@pulumi/pulumi";
import { onTestFinished, vi } from "vitest";
import { peek } from "../../provider/program/sdk/internals";
import * as mocks from "../../provider/program/sdk/mocks";

type Outputs = (args: pulumi.runtime.MockResourceArgs) => object | undefined;

/** Starts a run under Pulumi's mocks. Each resource echoes its inputs, with whatever `outputs` adds. */
export async function mockRun({ preview = false, creating = false, outputs = (() => undefined) as Outputs } = {}) {
  const resources = new Map<string, pulumi.runtime.MockResourceArgs>();
  const warnings: string[] = [];
  vi.spyOn(pulumi.log, "warn").mockImplementation(async (message) => void warnings.push(message));
  // These tests give discovery its replies themselves.
  vi.spyOn(mocks, "mayReadCluster").mockReturnValue(true);
  // What a run still has to register must not reach the next one.
  onTestFinished(() => pulumi.runtime.waitForRPCs());
  const newResource = (args: pulumi.runtime.MockResourceArgs) => {
    resources.set(args.name, args);
    return { id: creating ? undefined : `${args.name}-id`, state: { ...args.inputs, ...outputs(args) } };
  };
  await pulumi.runtime.setMocks({ newResource, call: () => ({}) }, "project", "stack", preview);

  /** The inputs of a component's records by name, once all are registered. */
  async function records(dns: { records: pulumi.Output<pulumi.Resource[]> }) {
    const children = (await peek(dns.records)).value as pulumi.Resource[];
    const urns = (await peek(children.map(({ urn }) => urn))).value as string[];
    const names = urns.map((urn) => urn.split("::").at(-1)!);
    return Object.fromEntries(names.map((name) => [name, resources.get(name)!.inputs]));
  }
  return { resources, warnings, records };
}

export const valueOf = async (input: unknown) => (await peek(input)).value;
