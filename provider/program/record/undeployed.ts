// Pulumi deletes whatever a run has not deployed, even where that is because something failed or was left out. A
// provider sees neither, so the program tells it. The next `up` discards the resources that carry the word.
import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import type { Props } from "../../lifecycle/inputs";
import { identityOf, UNDEPLOYED_ID, type Identity, type Undeployed } from "../../lifecycle/program";
import { LoadedResource, TYPES } from "../sdk/loader";
import { onRegistered, type Registration } from "../sdk/monitor";
import { engineOutputs, keepRunOpen, peek, perRun, supportsHooks } from "../sdk/internals";

/** The paths of `ignoreChanges` under which a record stays another than the program says. */
const IGNORES_IDENTITY = /^(\*|name|type|zone|routing($|\.setIdentifier))/;

class Word extends LoadedResource {
  constructor(name: string, word: Undeployed, opts: pulumi.CustomResourceOptions) {
    super("undeployed", name, { __undeployed: pulumi.secret(word) }, opts);
  }
}

const run = perRun(() => ({ id: randomBytes(4).toString("hex"), words: 0, failed: false, untold: [] as Identity[] }));

/** Whether the engine makes a new component, as it does unless the run has targets. Only a hook tells. */
const makesComponents = perRun(async () => {
  if (!supportsHooks()) return false;
  let made = false;
  const hook = new pulumi.ResourceHook(`not-deployed-${run().id}`, () => void (made = true));
  await peek(new pulumi.ComponentResource(TYPES.undeployed, hook.name, {}, { hooks: { beforeCreate: [hook] } }).urn);
  return made;
});

/**
 * A destroy that runs the program deploys nothing, and must delete all the same. So the word is a new resource, which
 * a destroy skips. A run with targets would skip it too, so there it is a read, which reaches the provider in any run.
 */
async function tell(word: Undeployed): Promise<void> {
  const opts = (await makesComponents()) ? {} : { id: UNDEPLOYED_ID };
  await peek(new Word(`not-deployed-${run().id}-${++run().words}`, word, opts).urn);
}

/** Whether the engine has failed on this resource, or skipped it because of another. It has no record of the latter. */
async function showsFailure({ kind, urn, failed, origins, isUnsettled }: Registration): Promise<boolean> {
  if (failed) return true;
  // An older SDK drops the result of a read.
  if (kind === "read") return Object.keys((await engineOutputs(urn)) ?? {}).length === 0;
  const behind = kind === "remote" ? new Set([...origins("outputs").values()].flat()) : [];
  const suspects = kind === "custom" && isUnsettled() ? [urn] : [...behind];
  return (await Promise.all(suspects.map(engineOutputs))).includes(undefined);
}

/** Which record a resource is to be, if the engine has not made it that one. */
function undeployedIdentity({ inputs, outputs, ignoreChanges }: Registration): Identity | undefined {
  const [asked, got] = [inputs() as Props, outputs() as Props];
  if (got.status === undefined) return identityOf(asked);
  if (asked.__keep ?? asked.__hold ?? ignoreChanges.some((path) => IGNORES_IDENTITY.test(path))) return undefined;
  const placeOf = ({ name, slot, zone }: Identity): unknown => [name, slot, zone];
  const isVerbatim = ["name", "type", "zone", "routing"].every((key) => isDeepStrictEqual(asked[key], got[key]));
  return isVerbatim || isDeepStrictEqual(placeOf(identityOf(asked)), placeOf(identityOf(got)))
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

onRegistered(async (registration) => {
  const state = run();
  if (pulumi.runtime.isDryRun() || state.failed || registration.type === TYPES.undeployed) return;
  if (await showsFailure(registration)) {
    if (!state.failed) keepRunOpen(tell({ failed: true }));
    state.failed = true;
    return;
  }
  const identity = registration.type === TYPES.record ? undeployedIdentity(registration) : undefined;
  if (identity?.name && state.untold.push(identity) === 1) keepRunOpen(tellOfRecords(state.untold));
});
