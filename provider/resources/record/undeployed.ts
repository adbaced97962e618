// Pulumi deletes whatever a run has not deployed, even where that is because something failed or was left out. A
// provider sees neither, so the program tells it. The next `up` discards the resources that carry the word.
import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { UNKNOWN } from "../../dns/unknown";
import type { Props } from "../../lifecycle/inputs";
import { identityOf, UNDEPLOYED_ID, type Identity, type Undeployed } from "../../lifecycle/program";
import { RECORD_TYPE } from "../../lifecycle/state";
import { DynamicProvider, LoadedResource } from "../runtime/loader";
import { onRegistered, type Registration } from "../runtime/monitor";
import { engineOutputs, keepRunOpen, peek, perRun } from "../runtime/sdk-internals";

/** The paths of `ignoreChanges` under which a record stays another than the program says. */
const IGNORES_IDENTITY = /^(\*|name|type|zone|routing($|\.setIdentifier))/;

class Word extends LoadedResource {
  /** A read reaches the provider in any run. Any other resource does only where the engine deploys it. */
  constructor(name: string, word: Undeployed, isRead: boolean) {
    super("undeployed", name, { __undeployed: pulumi.secret(word) }, isRead ? { id: UNDEPLOYED_ID } : {});
  }
}

const run = perRun(() => ({ failed: false, untold: [] as Identity[], words: 0 }));

/** The resources that may have failed although this answer does not say so. The engine has no record of those that did. */
function suspectsIn(registration: Registration): string[] {
  const { kind, urn, origins, isUnsettled } = registration;
  if (kind === "remote") return [...new Set([...origins("outputs").values()].flat())];
  return kind === "read" || (kind === "custom" && isUnsettled()) ? [urn] : [];
}

async function showsFailure(registration: Registration): Promise<boolean> {
  if (registration.failed) return true;
  return (await Promise.all(suspectsIn(registration).map(engineOutputs))).includes(undefined);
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

/**
 * Whether the run has targets. Nothing else tells such a run from a destroy that runs the program: neither creates a
 * resource that it finds new, but a destroy does create a provider.
 */
const isTargeted = perRun(async () => {
  const probe = new DynamicProvider(`pulumi-kube-route53-${randomBytes(4).toString("hex")}`);
  const { value: id } = await peek(probe.id);
  return !id || id === UNKNOWN;
});

/** One word serves the records that are answered while the last one is on its way. */
async function tellOfRecords(): Promise<void> {
  const state = run();
  const isRead = await isTargeted();
  while (state.untold.length > 0) {
    const records = [...state.untold];
    const name = `records-${isRead ? "not-deployed" : "left-out"}-${++state.words}`;
    await peek(new Word(name, { records }, isRead).urn);
    state.untold.splice(0, records.length);
  }
}

onRegistered(async (registration) => {
  const state = run();
  if (pulumi.runtime.isDryRun() || state.failed) return;
  if (await showsFailure(registration)) {
    if (!state.failed) new Word("run-has-failed", { failed: true }, true);
    state.failed = true;
    return;
  }
  const identity = registration.type === RECORD_TYPE ? undeployedIdentity(registration) : undefined;
  if (identity?.name && state.untold.push(identity) === 1) keepRunOpen(tellOfRecords());
});
