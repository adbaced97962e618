// What a DELETE compares, on which the safety of every write rests, and whether an encrypted marker can be one.
import type { ResourceRecordSet, RRType } from "@aws-sdk/client-route-53";
import type { RecordSet } from "../../provider/dns/record-set";
import { decodeMarker, encodeMarker, sealMarker } from "../../provider/ownership/marker";
import { fromWire, toWire } from "../../provider/route53/wire";
import { create, remove, set } from "./changes";
import { address, outcomeOf, type Question } from "./question";

const identicalHalves = (state: string, live: string[]): Question => ({
  text: `Does it take a DELETE and a CREATE of the same set, when that set is ${state}?`,
  async ask(zone, name) {
    for (const value of live) await zone.change([create(address(name, value))]);
    return outcomeOf(zone.change([remove(address(name)), create(address(name))]));
  },
});

const differing = (what: string, type: RRType, written: string[], deleted: string[]): Question => ({
  text: `Does it take a DELETE that differs in ${what}?`,
  async ask(zone, name) {
    await zone.change([create(set(name, type, written))]);
    return outcomeOf(zone.change([remove(set(name, type, deleted))]));
  },
});

const weighted = (name: string, extra: Partial<ResourceRecordSet> = {}): ResourceRecordSet =>
  address(name, "192.0.2.1", { SetIdentifier: "blue", Weight: 1, ...extra });

export const SWAP_QUESTIONS: readonly Question[] = [
  identicalHalves("current", ["192.0.2.1"]),
  identicalHalves("stale", ["192.0.2.2"]),
  identicalHalves("missing", []),
  {
    text: "Does it take a DELETE that differs in the weight?",
    async ask(zone, name) {
      await zone.change([create(weighted(name))]);
      return outcomeOf(zone.change([remove(weighted(name, { Weight: 2 }))]));
    },
  },
  {
    text: "Does it take a DELETE that leaves out the set's health check?",
    async ask(zone, name) {
      await zone.change([create(weighted(name, { HealthCheckId: await zone.createHealthCheck() }))]);
      return outcomeOf(zone.change([remove(weighted(name))]));
    },
  },
  differing("the order of values", "A", ["192.0.2.1", "192.0.2.2"], ["192.0.2.2", "192.0.2.1"]),
  differing("the form of an IPv6 address", "AAAA", ["2001:db8::1"], ["2001:DB8:0:0::1"]),
  differing("a final dot", "CNAME", ["example.net."], ["example.net"]),
  differing("the case of a name", "MX", ["10 mail.example.net."], ["10 MAIL.example.net."]),
  differing("how text is escaped", "TXT", ['"a b"'], ['"a\\040b"']),
];

const MARKER = { revision: "trial", claims: [] };
const wire = (name: string, marker: RecordSet | undefined): ResourceRecordSet =>
  toWire({ action: "CREATE", name: `_pulumi-owner.${name.slice(0, -1)}`, set: marker as RecordSet })
    .ResourceRecordSet as ResourceRecordSet;
const MARKERS = {
  plain: (name: string): ResourceRecordSet => wire(name, encodeMarker(MARKER)),
  encrypted: (name: string): ResourceRecordSet => wire(name, sealMarker(MARKER)),
};
type Kind = keyof typeof MARKERS;

const secondMarker = (how: "beside" | "in place of", first: Kind, second: Kind): Question => ({
  text: `Does it take a new ${second} marker ${how} an old ${first} one?`,
  async ask(zone, name) {
    const old = MARKERS[first](name);
    await zone.change([create(old)]);
    return outcomeOf(zone.change([...(how === "beside" ? [] : [remove(old)]), create(MARKERS[second](name))]));
  },
});

export const MARKER_QUESTIONS: readonly Question[] = [
  {
    text: "Does it take an encrypted marker (format 3), which is a SECONDARY set with no PRIMARY?",
    async ask(zone, name) {
      const outcome = await outcomeOf(zone.change([create(MARKERS.encrypted(name))]));
      return `${outcome} As listed, the marker is ${decodeMarker((await zone.under(name)).map(fromWire)).kind}.`;
    },
  },
  secondMarker("in place of", "encrypted", "encrypted"),
  secondMarker("in place of", "plain", "encrypted"),
  secondMarker("beside", "encrypted", "encrypted"),
  secondMarker("beside", "plain", "encrypted"),
  secondMarker("beside", "encrypted", "plain"),
];
