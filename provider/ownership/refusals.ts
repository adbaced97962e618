// Every reason for which the planner changes nothing, in the words that the user reads.
import { quoted } from "../base/errors";
import { describeData, describeSets, LIMITS, setKey, type RecordSet } from "../dns/record-set";
import { describeZone } from "../dns/zone";
import { setsOf, type Claim, type Want } from "./claim";
import type { NameView, Place, StrayMarker } from "./name-view";
import { isSealed, markerName, type MarkerReading } from "./marker";
import type { ToolMarker } from "./other-tools";
import type { Cause, PutRequest, Refused, Unmanaged } from "./plan";
import { canMerge, isUnion } from "./published";

const UNCHANGED = "\nNothing was changed.";

function refuse(cause: Cause, reason: string, fix: string): Refused {
  return { kind: "refused", cause, message: `${reason}${UNCHANGED} ${fix}` };
}

/** For a plan that was sound, and that Route 53 or a change in the zone has stopped. */
export function rejected(message: string): Refused {
  return { kind: "refused", cause: { kind: "rejected" }, message };
}

/** A refusal's cause and fix alone, for a report that set out to change nothing. */
export function adviceOf({ message }: Refused): string {
  return message.replace(UNCHANGED, "");
}

/** For a set whose data may be a secret of a resource that this run knows nothing of. */
function stands({ name, zone }: Place, { type }: RecordSet): string {
  return `${name} ${type} already exists in ${describeZone(zone)}`;
}

function exists(place: Place, set: RecordSet): string {
  return `${stands(place, set)} with ${describeData(set)}`;
}

/** The narrowest `adopt` that takes what `from` holds at a name, or else what nobody marks there. */
export function adoptAdvice(name: string, { adopt, inComponent }: PutRequest, from?: string): string {
  if (adopt && !inComponent && from === undefined) return "add `unmarked: true` to `adopt`";
  const fields = [
    ...(from === undefined ? [] : [`from: ${quoted(from)}`]),
    ...(inComponent ? [`hosts: [${JSON.stringify(name)}]`] : []),
  ];
  return `set \`adopt: ${fields.length > 0 ? `{ ${fields.join(", ")} }` : "true"}\``;
}

function unmanaged({ name, zone }: Place, { want }: PutRequest, holder: string, fix: string): Unmanaged {
  const set = want.setIdentifier === undefined ? [] : [`(set ${quoted(want.setIdentifier)})`];
  const record = [
    name,
    setsOf(want)
      .map(({ type }) => type)
      .join(" and "),
    ...set,
  ].join(" ");
  const message =
    `${record} already exists in ${describeZone(zone)} as declared, and ${holder}, so it is unmanaged: ` +
    `this resource never changes it, and destroy leaves it. ${fix}`;
  return { kind: "unmanaged", message };
}

export function equalToUnmarked(place: Place, request: PutRequest): Unmanaged {
  const moving =
    " If it is moving here from `aws.route53.Record`, keep that resource's name and parent too, or its delete will " +
    "remove the record until the next `pulumi up`.";
  const fix = `To manage it, ${adoptAdvice(place.name, request)}.${request.inComponent ? "" : moving}`;
  return unmanaged(place, request, "nobody has marked it", fix);
}

const namesake = (owner: string): string => `its owner is another stack named ${quoted(owner)}`;

function namesakeFix({ name }: Place, request: PutRequest): string {
  return `If that was this stack, before it lost its state or was destroyed, ${adoptAdvice(name, request, request.owner)}.`;
}

export function equalToNamesakes(place: Place, request: PutRequest): Unmanaged {
  return unmanaged(place, request, namesake(request.owner), namesakeFix(place, request));
}

export function unmarked(
  place: Place,
  [set, ...more]: readonly [RecordSet, ...RecordSet[]],
  request: PutRequest,
): Refused {
  const also = more.length > 0 ? `, as does ${describeSets(more)}` : "";
  const keeps = request.want.shared && isUnion(set) ? "To add to it, keeping its values" : "To take it over";
  return refuse(
    { kind: "unmarked", set },
    `${exists(place, set)}${also}, and nobody has marked it.`,
    `${keeps}, ${adoptAdvice(place.name, request)}.`,
  );
}

export function unlistedValues({ name, zone }: Place, set: RecordSet, request: PutRequest): Refused {
  return refuse(
    { kind: "unlisted-values", set },
    `${name} ${set.type} in ${describeZone(zone)} is shared, and also holds ${describeData(set)}, which none of its owners wrote.`,
    `Keep it a shared set of values, or ${adoptAdvice(name, request)} to remove those.`,
  );
}

export function otherType(place: Place, there: RecordSet, wanted: RecordSet): Refused {
  return refuse(
    { kind: "other-type", set: there },
    `${stands(place, there)}. A CNAME cannot share its name with another type, so the ${wanted.type} record cannot be added.`,
    `Remove the ${there.type} record first, in a deployment of its own, or choose another name.`,
  );
}

function sharingFix(theirs: Claim, there: RecordSet, want: Want, takeOver: string): string {
  // Under another identifier it is meant to stand beside theirs, so sharing or adopting that set would not help.
  const sibling =
    there.routing && want.sets.find(({ routing }) => routing && routing.setIdentifier !== there.routing?.setIdentifier);
  if (sibling && (sibling.type === "CNAME") !== (there.type === "CNAME")) {
    return "The sets of a routed name must all be CNAMEs, or none. Give each the same kind of target; `preferCname: true` makes a CNAME of an AWS hostname.";
  }
  if (sibling?.routing?.failover && there.routing?.failover) {
    return (
      "To exchange PRIMARY and SECONDARY with no gap, first deploy the stack that becomes PRIMARY, with " +
      `\`adopt: { from }\` naming the other's owner (from here, ${takeOver}). That swaps both roles at once. ` +
      "Then deploy the other stack as SECONDARY, and remove `adopt`."
    );
  }
  if (!want.sets.some((set) => canMerge(set, there)) && theirs.shared && want.shared) {
    return "Shared records need the same routing, and a shared CNAME or alias the same target. To spread traffic, give each its own `routing.setIdentifier` and `routing.weight`.";
  }
  const share = theirs.shared
    ? "To contribute to it, set `shared: true`."
    : "To share it, both must set `shared: true`.";
  return `${share} To take it over, ${takeOver}.`;
}

export function heldByOwner(
  view: NameView,
  theirs: Claim,
  claimed: RecordSet | undefined,
  request: PutRequest,
): Refused {
  const there = claimed ?? setsOf(theirs)[0] ?? { type: theirs.family };
  const live = view.sets.find((set) => setKey(set) === setKey(there));
  const describe = isSealed(view.markerSets) ? stands : exists;
  const cause = live
    ? describe(view, live)
    : `${view.name} ${there.type} is reserved by a marker in ${describeZone(view.zone)}`;
  // A sealed marker does not say which of its parts is the secret.
  const owner = isSealed(view.markerSets) && theirs.owner !== request.owner ? "[secret]" : theirs.owner;
  const [holder, fix] =
    owner === request.owner
      ? [namesake(owner), namesakeFix(view, request)]
      : [
          `its owner is ${quoted(owner)}`,
          sharingFix(theirs, there, request.want, adoptAdvice(view.name, request, owner)),
        ];
  return refuse({ kind: "other-owner", set: there, owner }, `${cause}, and ${holder}.`, fix);
}

export function heldByTool(
  place: Place,
  set: RecordSet,
  { tool, owner, name }: ToolMarker,
  request: PutRequest,
): Refused {
  return refuse(
    { kind: "other-tool", set, owner },
    `${exists(place, set)}, and ${tool} holds it for the owner ${quoted(owner)} (its marker is at ${name}).`,
    `To take it over, stop ${tool} from managing the name, without deleting it, and ${adoptAdvice(place.name, request, owner)}.`,
  );
}

export function perhapsHeldByTool(place: Place, set: RecordSet, { owner, name }: StrayMarker): Refused {
  return refuse(
    { kind: "perhaps-other-tool", set, owner },
    `${exists(place, set)}, and external-dns may hold it for the owner ${quoted(owner)}: its marker at ${name} ` +
      "could be this record's under a prefix, a suffix or a wildcard replacement.",
    "Repeat its --txt-prefix, --txt-suffix and --txt-wildcard-replacement in `adopt.externalDns`. If it has none, write `externalDns: {}` there.",
  );
}

export function heldByTrafficPolicy(place: Place, set: RecordSet): Refused {
  return refuse(
    { kind: "traffic-policy", set },
    `${exists(place, set)}, and a traffic policy manages it.`,
    "Delete that policy record first.",
  );
}

export function unknownFields(place: Place, set: RecordSet, fields: readonly string[]): Refused {
  return refuse(
    { kind: "unknown-fields", set },
    `${stands(place, set)} with settings that this version does not know, and would lose in rewriting it: ${fields.join(", ")}.`,
    "Upgrade pulumi-kube-route53, or remove those settings by hand.",
  );
}

export function stillDeclared({ name, zone }: Place, set: RecordSet, resource: string): Refused {
  return refuse(
    { kind: "still-declared", set, resource },
    `${name} ${set.type} stays in ${describeZone(zone)}: the resource ${resource} declares it, and has not written it yet.`,
    "Run `pulumi up` again once that resource can be written. If the record should go, remove that resource too.",
  );
}

export function unreadableMarker(view: NameView, reading: MarkerReading): Refused {
  const { name, zone } = view;
  const marker = `The marker of ${name}, the TXT record ${view.markerName ?? markerName(name, zone.name)} in ${describeZone(zone)},`;
  return reading.kind === "damaged"
    ? refuse(
        { kind: "unreadable-marker" },
        `${marker} cannot be read: ${reading.reason}.`,
        "Restore it, or delete it and run `pulumi up --refresh` in each stack that declares the name.",
      )
    : refuse(
        { kind: "unreadable-marker" },
        `${marker} has a format that this version does not know.`,
        "Upgrade pulumi-kube-route53.",
      );
}

export function tooLarge({ name }: Place): Refused {
  return refuse(
    { kind: "too-large" },
    `${name} would hold more than Route 53 lets one batch replace: ${LIMITS.valuesPerSet} values in a set, or about ` +
      "7,000 characters at a name, since values count in both the record and its marker.",
    "Shorten the values, or spread them over several names. If this is a rename, change the values separately. " +
      "A weighted name holds 100 sets; give a large group one TTL.",
  );
}
