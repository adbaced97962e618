// A provider may be asked to delete without having heard all from the program: that no longer imports this package,
// imports it late, or its records now have another provider. Nobody then tells of a failure, or of a resource that has
// taken the record. So the run must be one that stops at a failure, and the stack's state must show that no other
// resource has the record.
// One kind of failure is hidden even from a program that runs, and the state shows that too.
import { UserError } from "../base/errors";
import { AWS_RECORD_TYPE } from "../dns/aws-record";
import { placeOf, type AwsPlace } from "../lifecycle/aws-state";
import type { Props } from "../lifecycle/inputs";
import { UNDEPLOYED_ID, type Undeployed } from "../lifecycle/program";
import type { RecordProvider } from "../lifecycle/record-provider";
import { redact } from "../lifecycle/redact";
import type { Outputs } from "../lifecycle/state";
import { engineCommand } from "./engine-command";
import { stateOf } from "./own-state";
import { isRecord, parseUrn, type StoredResource } from "./stored-resource";

const UNHEARD =
  "It stays, because the program has no record left with its provider, or loads pulumi-kube-route53 only after other resources";
const MAY_HAVE_FAILED =
  `${UNHEARD}, and so cannot tell it whether something has failed in this run. ` +
  "If it is no longer declared, run `pulumi up` once without --continue-on-error.";
const MAY_BE_TAKEN =
  `${UNHEARD}, and \`pulumi stack export\` fails or does not show this run. Another resource may have taken the record. ` +
  "Run `pulumi up` once with `pulumi` on the PATH and without PULUMI_SKIP_CHECKPOINTS, or delete the record with " +
  "`pulumi destroy --target`.";

interface Findings {
  readonly failed?: boolean;
  /** The resources that may stand for a record which they have not marked. */
  readonly takers?: readonly StoredResource[];
}

/** @param id That of a delete which is under way. */
async function findingsFor(id: string, stack: string, hasHeard: boolean): Promise<Findings> {
  const { isDestroy, continuesOnError } = (await engineCommand()) ?? {};
  if (isDestroy || (hasHeard && !continuesOnError)) return {};
  if (continuesOnError && !hasHeard) throw new UserError(MAY_HAVE_FAILED);
  const { resources = [], pending_operations: pending = [] } = (await stateOf(stack)) ?? {};
  // The engine notes a delete before it starts it, so a state without that note is older than this run's writes.
  const going = pending.find(({ resource }) => resource.id === id)?.resource;
  // To the program, a chart's object that was made and never got ready looks like any other.
  if (hasHeard) return { failed: going && resources.some((one) => !isRecord(one) && one.initErrors?.length) };
  if (!going) throw new UserError(MAY_BE_TAKEN);
  const takers = resources.filter((resource) =>
    isRecord(resource)
      ? resource.provider !== going.provider && ["unmanaged", "blocked"].includes(String(resource.outputs.status))
      : parseUrn(resource.urn).type === AWS_RECORD_TYPE && !resource.external && !resource.delete,
  );
  return { takers };
}

/** An export holds a secret as an object. It may be anything, so it is taken for the value of the record that goes. */
function placesOf({ outputs }: StoredResource, going: Outputs): AwsPlace[] {
  const or = (value: unknown, own: unknown): unknown => (typeof value === "object" && value !== null ? own : value);
  const { routing = outputs } = outputs as { routing?: Record<string, unknown> };
  const place = {
    fqdn: or(outputs.fqdn, going.name),
    zoneId: or(outputs.zoneId, going.zoneId),
    setIdentifier: or("ciphertext" in routing ? routing : routing.setIdentifier, going.routing?.setIdentifier),
  };
  const type = or(outputs.type, going.type);
  return (type ? [type] : ["A", "AAAA", "CNAME"]).map((one) => placeOf({ ...place, type: one }));
}

export function withUnheardRuns(provider: RecordProvider): RecordProvider {
  let hasHeard = false;
  let hasMissed = false;
  let findings: Promise<Findings> | undefined;

  /** Says to the provider what the program would have. */
  async function tellOf(id: string, going: Props): Promise<void> {
    const tell = (word: Undeployed): Promise<unknown> => provider.read(UNDEPLOYED_ID, { ...going, __undeployed: word });
    findings ??= findingsFor(id, going.__context.defaultOwner, hasHeard && !hasMissed);
    const { failed, takers = [] } = await findings.catch((error: UserError) => {
      throw new UserError(redact(`${String(going.name)}: ${error.message}`, going));
    });
    if (failed) await tell({ failed });
    const places = takers.flatMap((taker) => placesOf(taker, going as unknown as Outputs));
    for (const awsRecord of places.filter(({ name }) => name === going.name)) await tell({ awsRecord });
  }

  return {
    ...provider,
    check(olds, news) {
      hasHeard = true;
      return provider.check(olds, news);
    },
    read(id, props) {
      const word = props.__undeployed as Undeployed | undefined;
      if (word && !word.keys) hasHeard = true;
      if (word?.missed) hasMissed = true;
      return provider.read(id, props);
    },
    async delete(id, props) {
      if (!props.__keep) await tellOf(id, props);
      return provider.delete(id, props);
    },
  };
}
