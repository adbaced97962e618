// What a `KubernetesDns` registers in one run. Derivation, recall and the guard are the real ones. This file stands for
// the part that needs Pulumi: it says what goes into each of them, and turns their answer into children.
import { decide, readDesired } from "../../../provider/kubernetes/derive";
import { guardFully } from "../../../provider/kubernetes/guard/guard";
import { kindOf, KINDS } from "../../../provider/kubernetes/kinds";
import { claimedRecords, isInherited, recall, withContested } from "../../../provider/kubernetes/guard/recall";
import { kubeObject } from "../../../provider/kubernetes/objects/source";
import { resourceHash } from "../../../provider/lifecycle/inputs";
import { urnHashOf } from "../../../provider/ownership/claim";
import { inputsFor } from "../engine";
import { ZONE } from "../history";
import { manifestOf } from "./history";

const zone = { ...ZONE, private: false };
const PARENT = "kube-route53:index:KubernetesDns$";
const kinds = KINDS.filter(({ id }) => id === "Ingress" || id === "DNSEndpoint");

function discover(objects) {
  const read = (manifest) => kubeObject(kindOf(manifest.kind, manifest.apiVersion), manifest, "with no name");
  return {
    objects: objects.map(manifestOf).map((manifest) => ({ ...read(manifest), discovered: true })),
    referred: [],
  };
}

function argumentsOf({ hostname, type, setIdentifier }, { draft, routing } = {}) {
  const content = draft ? draft.args : { routing, __hold: { type, setIdentifier } };
  return { ...content, name: hostname, zone: ZONE, onConflict: "warn" };
}

/** Gives the children to register, and the memory to store. `fault` may change what derivation or the guard are told. */
export async function runComponent(stack, { name, alias, memory }, run, listing, fault = {}) {
  const inputsOf = (child, args) => inputsFor(stack, `${name}/${child}`, args, PARENT);
  const claims = Object.entries(listing).flatMap(([hostname, at]) =>
    at.claims().map((claim) => ({ hostname, zone, claim })),
  );
  const isOwn = (claim, child) => resourceHash(inputsOf(child).__context.urn) === urnHashOf(claim);
  const claimed = () => claimedRecords(claims, (claim, child) => (isOwn(claim, child) ? "own" : "nobody"));

  const { records: remembered = [], cluster: formerCluster, hostsBefore } = memory ?? {};
  const cluster = { uid: `cluster${run.cluster}`, server: "" };
  const inherits = formerCluster?.uid !== cluster.uid;
  const known = recall(remembered, inherits ? claimed() : [], inherits);
  const { isPartial, confirmed } = run;
  const options = {
    zones: [zone],
    kinds,
    recordTypes: ["TXT"],
    discovered: discover(run.objects),
    incomplete: isPartial,
    ...fault.options,
  };
  const desired = readDesired([], options);
  const recalled = inherits ? known : await withContested(known, desired.endpoints, async () => claimed());

  const situation = {
    wanted: decide(desired, { ...options, live: recalled }).records,
    recalled,
    cluster,
    formerCluster,
    confirmed,
    hostsBefore,
    incomplete: isPartial ? "partial" : undefined,
  };
  const planted = fault.situation?.(situation);
  const look = async () => ({ recalled: recall(remembered, claimed(), inherits), ...planted });
  const guarded = await guardFully({ ...situation, ...planted }, look);

  const keeping = (record) =>
    isInherited(record) ? argumentsOf(record) : { name: record.hostname, zone, targets: [], __keep: true };
  const children = [
    ...guarded.kept.map((record) => [record.child, keeping(record)]),
    ...guarded.written.map((record) => [record.remembered.child, argumentsOf(record, record.outcome)]),
  ];
  return {
    withheld: guarded.withheld,
    children: children.map(([child, args]) => ({
      id: `${name}/${child}`,
      aliases: alias ? [`${alias}/${child}`] : [],
      news: inputsOf(child, args),
    })),
    memory: { ...guarded.memory, records: guarded.memory.records.map(({ sets, heldBy, ...record }) => record) },
  };
}
