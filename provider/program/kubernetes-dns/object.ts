// One resource or manifest, as an object that derivation can read.
import * as pulumi from "@pulumi/pulumi";
import { printable, UserError } from "../../base/errors";
import { UNKNOWN } from "../../dns/unknown";
import { kindOf } from "../../kubernetes/kinds";
import { groupOf } from "../../kubernetes/kinds/common";
import type { Kind } from "../../kubernetes/kinds/descriptor";
import { unknownKind } from "../../kubernetes/kinds/unknown";
import { at, textAt } from "../../kubernetes/objects/manifest";
import { kubeObject, type KubeObject } from "../../kubernetes/objects/source";
import { registerCustomKinds, withStatus } from "../sdk/custom-resources";
import { peek } from "../sdk/internals";
import { unwrap, type Unwrapped } from "../sdk/unwrap";
import { beforeCreation, beforeUpdate } from "./dry-run";

registerCustomKinds();

type Fields = Record<string, unknown>;

/** What the records of an object depend on, so that they are deleted before it. */
export interface Dependencies {
  readonly resources: readonly pulumi.Resource[];
  readonly traces: readonly pulumi.Output<void>[];
}

export interface PassedObject extends KubeObject {
  readonly dependencies: Dependencies;
}

/** Where an entry was found among the arguments. */
export interface ArgumentPosition {
  /** Such as `services[2]`. */
  readonly property: string;
  /** The id of the kind that the argument is for. */
  readonly kind?: string;
  /** The kinds that are told apart. Default: the built-in ones. */
  readonly kinds?: readonly Kind[];
  /** Whether the entry is of none of those, and is to be read as an `unknownKind`. */
  readonly takesUnknown?: true;
  /** Of the Outputs around the entry. */
  readonly secret: boolean;
  readonly traces: readonly pulumi.Output<void>[];
}

/** An object, or why there is none. */
export type Found = PassedObject | "unknown" | "other kind";

const RELEASE_FIX =
  "A Helm Release does not list its objects. Pass a Chart's `resources`, or keep the Release and use " +
  "`discover` with `dependsOn: [release]`, or `{ source: k8s.core.v1.Service.get(...), hostnames }`.";

function expectedKind(kind: string, apiVersion: string | undefined, position: ArgumentPosition): Kind | undefined {
  if (position.takesUnknown) return unknownKind(kind, groupOf(apiVersion ?? ""));
  const known = kindOf(kind, apiVersion, position.kinds);
  if (position.kind === undefined || known?.id === position.kind) return known;
  const found = printable([apiVersion, kind].join(" ").trim());
  throw new UserError(`It is of the kind ${found}, not ${position.kind}. Pass other kinds in \`objects\`.`);
}

/** A CustomResource's outputs are all unknown while its cluster is, but it keeps its arguments. */
async function fieldsOf(resource: pulumi.Resource): Promise<Unwrapped> {
  const { metadata, spec, status } = (await withStatus(resource)) as unknown as Fields;
  const { getInputs } = resource as unknown as Fields;
  const outputs = await unwrap({ metadata, spec, status });
  if (at(outputs.value, "spec") !== UNKNOWN || typeof getInputs !== "function") return outputs;
  const inputs: unknown = getInputs.call(resource);
  return unwrap({ metadata: at(inputs, "metadata") ?? metadata, spec: at(inputs, "spec") ?? spec, status });
}

function asKnown(manifest: Fields, id: unknown): Fields {
  if (id === UNKNOWN) return beforeCreation(manifest);
  return pulumi.runtime.isDryRun() ? beforeUpdate(manifest, performance.timeOrigin) : manifest;
}

async function fromResource(resource: pulumi.Resource, position: ArgumentPosition): Promise<Found> {
  if (pulumi.ComponentResource.isInstance(resource)) {
    throw new UserError("It is a component. Pass the objects in it, such as `objects: chart.resources`.");
  }
  const [, , types = "", ...name] = String((await peek(resource.urn)).value).split("::");
  const [, apiVersion, type = ""] = (types.split("$").at(-1) ?? "").split(":");
  if (apiVersion?.startsWith("helm.sh/") && type === "Release") throw new UserError(RELEASE_FIX);
  const kind = expectedKind(type.replace(/Patch$/, ""), apiVersion, position);
  if (kind === undefined) return "other kind";
  // Its own outputs say what is secret: a chart's whole list is secret as soon as one of its values is.
  const [{ value, secrets }, id] = await Promise.all([fieldsOf(resource), peek((resource as unknown as Fields).id)]);
  const object = kubeObject(kind, asKnown(value as Fields, id.value), name.join("::"), secrets);
  return { ...object, dependencies: { resources: [resource], traces: [] } };
}

async function fromManifest(manifest: Fields, position: ArgumentPosition): Promise<Found> {
  const header = (await unwrap({ apiVersion: manifest.apiVersion, kind: manifest.kind })).value;
  const written = textAt(header, "kind") ?? position.kind;
  if (written === undefined && at(header, "kind") === UNKNOWN) return "unknown";
  if (written === undefined) throw new UserError("It has no `kind`. Add one, or pass it in `services` or `ingresses`.");
  const kind = expectedKind(written, textAt(header, "apiVersion"), position);
  if (kind === undefined) return "other kind";
  const { metadata, spec, status } = manifest;
  const { value, secrets, traces } = await unwrap({ metadata, spec, status });
  return {
    ...kubeObject(kind, value, position.property, position.secret ? [[]] : secrets),
    dependencies: { resources: [], traces: [...position.traces, ...traces] },
  };
}

/** Throws a `UserError` for what cannot be meant. */
export function readObject(entry: pulumi.Resource | Fields, position: ArgumentPosition): Promise<Found> {
  return pulumi.Resource.isInstance(entry) ? fromResource(entry, position) : fromManifest(entry, position);
}
