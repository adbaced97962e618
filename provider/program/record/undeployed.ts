// Pulumi deletes whatever a run has not deployed, even where that is because something failed or was left out. A
// provider sees neither, so the program tells it.
import { isDeepStrictEqual } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { AWS_RECORD_TYPE } from "../../dns/aws-record";
import { containsUnknown } from "../../dns/unknown";
import { placeOf } from "../../lifecycle/aws-state";
import { resourceHash, type Identity, type Props } from "../../lifecycle/inputs";
import { unpacked } from "../../lifecycle/packed";
import { identityOf } from "../../lifecycle/program";
import { TYPES } from "../sdk/loader";
import { childrenIn, onMissed, onRegistered, untilQuiet, type Registration } from "../sdk/monitor";
import { engineOutputs, isMocked, keepRunOpen, perRun, supportsHooks } from "../sdk/internals";
import { makesComponents, noteIfProvider, tell, tellSteadily } from "./words";

const QUIET_MS = 2000;

/** The paths of `ignoreChanges` under which a record stays another than the program says. */
const IGNORES_IDENTITY = /^(\*|name|type|zone|routing($|\.setIdentifier))/;

const run = perRun(() => ({ failed: false, missed: false, untold: [] as Identity[] }));

const isEmpty = async (urn: string): Promise<boolean> => Object.keys((await engineOutputs(urn)) ?? {}).length === 0;

/**
 * Whether the engine has failed on this resource, or skipped it because of another. It has no outputs for the first,
 * and no record of the second.
 */
async function showsFailure({ kind, urn, failed, origins, outputs, isUnsettled }: Registration): Promise<boolean> {
  if (failed) return true;
  // An older SDK drops the result of a read.
  if (kind === "read") return isEmpty(urn);
  if (kind === "custom") return isUnsettled() && !(await engineOutputs(urn));
  if (kind === "component") return false;
  const behind = new Set([...origins("outputs").values()].flat());
  if ((await Promise.all([...behind].map(engineOutputs))).includes(undefined)) return true;
  const children = childrenIn(outputs()).filter((child) => !child.includes("pulumi:providers:"));
  const lacksOutputs = containsUnknown(outputs()) || (await Promise.all(children.map(isEmpty))).includes(true);
  // A child that is new and not targeted leaves the same gaps.
  return lacksOutputs && (!supportsHooks() || (await makesComponents()));
}

/** Which record a resource is to be, if the engine has not made it that one. */
function undeployedIdentity({ inputs, outputs, ignoreChanges }: Registration): Identity | undefined {
  const [asked, got] = [inputs() as Props, unpacked(outputs()) as Props];
  if (got.status === undefined) return identityOf(asked);
  const ignored = [...ignoreChanges, ...(asked.__context.run?.ignored ?? [])];
  if (asked.__keep ?? asked.__hold ?? ignored.some((path) => IGNORES_IDENTITY.test(path))) return undefined;
  const keyOf = ({ name, slot, zone }: Identity): unknown => [name, slot, zone];
  const isVerbatim = ["name", "type", "zone", "routing"].every((key) => isDeepStrictEqual(asked[key], got[key]));
  return isVerbatim || isDeepStrictEqual(keyOf(identityOf(asked)), keyOf(identityOf(got)))
    ? undefined
    : identityOf(asked);
}

/** One word serves the records that are answered while the last one is on its way. */
async function tellOfRecords(untold: Identity[]): Promise<void> {
  while (untold.length > 0) {
    const records = [...untold];
    await tell({ records });
    untold.splice(0, records.length);
  }
}

onMissed((urn) => {
  if (!run().missed) keepRunOpen(tellSteadily("loaded-late", { missed: true }));
  run().missed = true;
  keepRunOpen(noteIfProvider(urn));
});

// An `aws.route53.Record` that writes over one of our records, or imports it, takes it back. Our delete comes later in
// that run, and must leave the record.
onRegistered(({ kind, type, urn, imports, inputs, outputs }) => {
  if (type !== AWS_RECORD_TYPE || kind !== "custom" || isMocked()) return;
  if (!(imports || inputs().allowOverwrite) || outputs().fqdn === undefined) return;
  keepRunOpen(tellSteadily(`aws-record-${resourceHash(urn)}`, { awsRecord: placeOf(outputs()) }));
});

onRegistered(async (registration) => {
  const state = run();
  await noteIfProvider(registration.urn);
  if (pulumi.runtime.isDryRun() || state.failed || registration.type === TYPES.undeployed) return;
  if (await showsFailure(registration)) {
    // What depends on the failure goes first. CLI 3.277 crashes on skipping a provider, and hangs if a word is under way.
    if (!state.failed) keepRunOpen(untilQuiet(QUIET_MS).then(() => tell({ failed: true })));
    state.failed = true;
    return;
  }
  const identity = registration.type === TYPES.record ? undeployedIdentity(registration) : undefined;
  if (identity?.name && state.untold.push(identity) === 1) keepRunOpen(tellOfRecords(state.untold));
});
