// The ownership markers of external-dns (every generation of its TXT registry) and of Gardener (up to v0.22).
import type { ExternalDnsNaming } from "../dns/declaration";
import { canonicalName, isWildcard, isWithin, MAX_NAME_LENGTH, unescapeName } from "../dns/name";
import type { ListedSet, RecordSet } from "../dns/record-set";
import { familyOf } from "../dns/record-type";
import { joinedTxt } from "../dns/txt";
import type { NameView, Place } from "./name-view";

export interface ToolMarker {
  readonly tool: "external-dns" | "Gardener";
  readonly owner: string;
  readonly name: string;
  readonly set: ListedSet;
  /** The values that make up the marker. Any others in its set are somebody's own. */
  readonly values: readonly string[];
  /** The sets at the marked name that it speaks for. */
  readonly holds: readonly RecordSet[];
  /** It may be the marker of another host, so it must stay. */
  readonly ambiguous: boolean;
}

interface Spot {
  readonly tool: ToolMarker["tool"];
  readonly name: string;
  /** The record type in the marker's name, if it has one. */
  readonly type?: string;
}

const TYPE_TEMPLATE = "%{record_type}";

function externalDnsName(name: string, type: string | undefined, naming: ExternalDnsNaming): string {
  const { txtPrefix = "", txtSuffix = "", txtWildcardReplacement } = naming;
  const [label = "", ...rest] = name.split(".");
  const first = (label === "*" && txtWildcardReplacement) || label;
  const lowerType = type?.toLowerCase() ?? "";
  const typed = type && !(txtPrefix + txtSuffix).includes(TYPE_TEMPLATE) ? `${lowerType}-${first}` : first;
  return canonicalName([(txtPrefix + typed + txtSuffix).replaceAll(TYPE_TEMPLATE, lowerType), ...rest].join("."));
}

function gardenerNames({ name, zone }: Place): string[] {
  const star = isWildcard(name) ? "*." : "";
  const base = name.slice(star.length);
  if (base !== zone.name) return [`${star}comment-${base}`];
  return [`${star}comment--base.${base}`, ...(star ? [`*.comment-.${base}`] : [])];
}

function couldExist(name: string, { zone }: Place): boolean {
  const labels = name.split(".").map(unescapeName);
  const fits = labels.every(({ length }) => length > 0 && length < 64) && labels.join(".").length <= MAX_NAME_LENGTH;
  return fits && isWithin(name, zone.name);
}

function spotsOf(place: Place, family: string, naming: ExternalDnsNaming): Spot[] {
  const types = family === "A" ? ["A", "AAAA", "CNAME"] : [family];
  // Another instance in the zone may have the default naming, or this one may have had it before.
  const spots = [...types, undefined].flatMap((type) => {
    const names = new Set([naming, {}].map((each) => externalDnsName(place.name, type, each)));
    return [...names].map((name): Spot => ({ tool: "external-dns", name, type }));
  });
  if (family === "A" || family === "TXT") {
    spots.push(...gardenerNames(place).map((name) => ({ tool: "Gardener" as const, name })));
  }
  return spots.filter((spot) => couldExist(spot.name, place));
}

/** The other names to read before `toolMarkersOf` can answer for this family of types. */
export function toolMarkerNames(place: Place, family: string, naming: ExternalDnsNaming = {}): string[] {
  return spotsOf(place, family, naming)
    .map(({ name }) => name)
    .filter((name) => name !== place.name);
}

/** The owner and the values of a tool's marker in a TXT set, if it has one. */
function parse(tool: ToolMarker["tool"], { type, values = [] }: RecordSet): { owner: string; values: string[] }[] {
  if (type !== "TXT") return [];
  if (tool === "Gardener") {
    const owner = values.find((value) => value.startsWith("owner="))?.slice("owner=".length);
    return owner === undefined ? [] : [{ owner, values: values.filter((v) => /^(owner|prefix|kind|cnames)=/.test(v)) }];
  }
  return values
    .filter((value) => joinedTxt(value).split(",").includes("heritage=external-dns"))
    .map((value) => ({
      owner: /(?:^|,)external-dns\/owner=([^,]*)/.exec(joinedTxt(value))?.[1] ?? "",
      values: [value],
    }));
}

/** The owners that the markers of external-dns in a set name. */
export function externalDnsOwners(set: RecordSet): string[] {
  return parse("external-dns", set).map(({ owner }) => owner);
}

/** The values of a set that are another tool's marker, whichever record they mark. */
export function markerValuesIn(name: string, set: RecordSet): string[] {
  const gardeners = /^(\*\.)?comment-/.test(name) ? parse("Gardener", set) : [];
  return [...parse("external-dns", set), ...gardeners].flatMap(({ values }) => values);
}

function speaksFor(spot: Spot, set: RecordSet, sets: readonly RecordSet[]): boolean {
  const isAddress = (other: RecordSet): boolean => familyOf(other.type) === "A";
  if (spot.tool === "Gardener") return isAddress(set) || set.type === "TXT";
  // A marker with no type is about the host's addresses, where it has any.
  if (spot.type === undefined) return isAddress(set) || !sets.some(isAddress);
  // An alias was marked as a CNAME until v0.21, and its AAAA had no marker until v0.16.
  return set.type === spot.type || (set.alias !== undefined && isAddress(set) && spot.type !== "AAAA");
}

/** The markers that other tools keep for one family of types at a name. */
export function toolMarkersOf(view: NameView, family: string, naming: ExternalDnsNaming = {}): ToolMarker[] {
  return spotsOf(view, family, naming).flatMap((spot) => {
    const there = spot.name === view.name ? view.sets : (view.elsewhere?.get(spot.name) ?? []);
    // The typed marker of `foo` has the name that the untyped marker of a host `a-foo` would have.
    const ambiguous = spot.name !== view.name && there.some(({ type }) => familyOf(type) === "A");
    return there.flatMap((set) =>
      parse(spot.tool, set).map((found) => {
        const holds = view.sets.filter(
          (held) =>
            held === set ||
            (held.routing?.setIdentifier === set.routing?.setIdentifier && speaksFor(spot, held, view.sets)),
        );
        return { tool: spot.tool, name: spot.name, set, holds, ambiguous, ...found };
      }),
    );
  });
}
