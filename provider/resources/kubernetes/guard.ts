// Which remembered records stay although no source asks for them in this run, and what to remember next.
import * as pulumi from "@pulumi/pulumi";
import { printable } from "../../base/errors";
import { defined } from "../../dns/schema";
import { UNKNOWN } from "../../dns/unknown";
import { absent, hostsOf, withholding, type Remembered, type Withholding } from "../../kubernetes/deletions";
import { HIDDEN, type Tag } from "../../reconcile/tag";
import { forgottenMessage } from "../component/incomplete";
import { recall, type Memory } from "../component/memory";
import { hasSkippedUpstream } from "../component/upstream";
import type { KubernetesDnsArgs } from "./args";
import type { Derivation } from "./endpoints";
import { likelyChildren, toRemember } from "./remembered";

export const ALLOW_DELETES = "KUBE_ROUTE53_ALLOW_DELETES";

export interface Guarded {
  /** One for each derived record. */
  readonly wanted: readonly Remembered[];
  /** These stay as they are, even if they are wanted too. */
  readonly kept: readonly Remembered[];
  /** Why there may be more records than those. */
  readonly incomplete?: string;
  readonly withheld?: { readonly message: string; readonly tag: Tag };
  readonly failure?: string;
  readonly memory?: Memory;
}

const MOST_LISTED = 50;
/** It equals no cluster, so deletions wait for a confirmation. */
const SOME_OTHER_CLUSTER = { server: "other" };

function isConfirmed(name: string): boolean {
  return `,${process.env[ALLOW_DELETES]?.trim().replace(/\s*,\s*/g, ",") ?? ""},`.includes(`,${name},`);
}

function describe(name: string, withheld: Withholding, secretZones: boolean): NonNullable<Guarded["withheld"]> {
  const { cause, records, hosts, limit, outOf } = withheld;
  const shown = records.map((record) => (record.secret ? { ...record, hostname: HIDDEN } : record));
  const names = hostsOf(shown);
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : "";
  const why =
    cause === "limit"
      ? `This run would delete records of ${hosts} of ${outOf} hosts, and \`maxDeletes\` allows ${limit}`
      : "Its records came from another cluster than the one that was read now";
  const check = cause === "limit" ? "the sources and filters, or raise `maxDeletes`" : "the context and kubeconfig";
  const word = /^[\w./-]+$/.test(name) ? name : `'${printable(name).replaceAll("'", "'\\''")}'`;
  const hidden = { id: HIDDEN, name: HIDDEN, private: false };
  return {
    message:
      `${why}, so the deletions are withheld, and these stay as they are: ${names.slice(0, MOST_LISTED).join(", ")}${more}. ` +
      `Check ${check}. If they should go, run once with ${ALLOW_DELETES}=${word}.`,
    tag: {
      kind: "withheld",
      records: shown.map(({ hostname = HIDDEN, zone = hidden }) => ({
        name: hostname,
        zone: secretZones ? hidden : zone,
      })),
    },
  };
}

/** In an incomplete `up`, a record that has lost a source must not pass to the sources that are left. */
function lackingSources(remembered: readonly Remembered[], wanted: readonly Remembered[]): Remembered[] {
  const asking = new Map(wanted.map(({ child, sources }) => [child, sources]));
  return remembered.filter(({ child, sources = [] }) =>
    sources.some((one) => asking.get(child)?.includes(one) === false),
  );
}

export async function guard(name: string, args: KubernetesDnsArgs, derivation: Derivation): Promise<Guarded> {
  const { past, search, cluster, paused, failure, unnamed, zones, checked } = derivation;
  const { maxDeletes, routing } = checked.settings;
  const preview = pulumi.runtime.isDryRun();
  const wanted = failure ? [] : derivation.records.map((record) => toRemember(record, derivation.holders));
  let { incomplete } = derivation;
  if (!incomplete && !failure && (await hasSkippedUpstream(past, wanted, args, ["source"]))) {
    incomplete = "Some of its arguments are missing";
  }

  const keepsAll = Boolean(incomplete ?? failure ?? paused);
  const formerCluster = past.kind === "unrecorded" ? "unrecorded" : past.memory?.cluster;
  const dependencies = derivation.dependencies === UNKNOWN ? undefined : derivation.dependencies;
  if (!keepsAll && !cluster && !maxDeletes && unnamed.length === 0)
    return { wanted, kept: [], memory: { records: wanted } };

  const recalled = await recall(past, search, incomplete !== undefined && !preview);
  if (!recalled && !preview)
    return { wanted, kept: [], failure: failure ?? forgottenMessage(`KubernetesDns "${name}"`) };
  const known = recalled ?? [];
  // A guess is good for a preview only: in `up`, a wrong one would leave a child behind.
  const remembered =
    preview && past.kind === "unrecorded"
      ? [...known, ...likelyChildren(past, [...known, ...wanted], zones.resolved, routing)]
      : known;
  const memoryWith = (kept: readonly Remembered[], fields: Omit<Memory, "records">): Memory =>
    defined({ ...fields, records: [...absent(wanted, kept), ...kept] });

  if (keepsAll) {
    const kept = [...absent(remembered, wanted), ...(incomplete && !preview ? lackingSources(remembered, wanted) : [])];
    const memory = memoryWith(kept, { ...past.memory, cluster: formerCluster ?? cluster });
    return { wanted, kept, incomplete, failure, memory };
  }

  const labels = new Set(unnamed.map(({ label }) => label));
  const mayBeTheirs = ({ sources }: Remembered): boolean => sources?.some((one) => labels.has(one)) ?? labels.size > 0;
  const waiting = absent(remembered, wanted).filter(mayBeTheirs);
  const { hostsBefore } = past.memory ?? {};
  const situation = { remembered, wanted: [...wanted, ...waiting], maxDeletes, cluster, formerCluster, hostsBefore };
  const withheld = isConfirmed(name) ? undefined : withholding(situation);
  if (!withheld) return { wanted, kept: waiting, memory: memoryWith(waiting, { cluster, dependencies }) };

  const kept = [...waiting, ...withheld.records];
  const other = formerCluster === "unrecorded" ? SOME_OTHER_CLUSTER : formerCluster;
  const memory = memoryWith(kept, {
    cluster: withheld.cause === "limit" ? cluster : other,
    hostsBefore: withheld.outOf,
    dependencies,
  });
  return {
    wanted,
    kept,
    memory,
    withheld: describe(
      name,
      withheld,
      zones.resolved.some(({ secret }) => secret),
    ),
  };
}
