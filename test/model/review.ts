// The changes that `diff` lists are the changes that `up` makes, or are marked as uncertain.
// It reviews each run of a history against the zone as the run found it, and compares that with the zone afterwards.
import { vi } from "vitest";
import { parsePreview } from "../../provider/cli/diff/preview";
import { canonicalName } from "../../provider/dns/name";
import { review } from "../../provider/inspect/diff";
import { markerName } from "../../provider/ownership/marker";
import { Account } from "../../provider/reconcile/account";
import { fromWire } from "../../provider/route53/wire";
import { ZONE } from "./history";

// The live values that a report masks are left in, to be compared.
vi.mock("../../provider/inspect/diff/masking", async (real) => ({ ...(await real()), masked: (change) => change }));

const overTheWire = (value) => JSON.parse(JSON.stringify(value));
const shown = ({ token, inputs, outputs = {}, retainOnDelete }) => ({
  urn: inputs.__context.urn,
  id: token,
  inputs,
  outputs,
  retainOnDelete,
});

/** Each value at a name, with all that a change could alter about it. */
function factsOf(sets) {
  return sets.flatMap(({ type, routing, ttl, values, alias }) =>
    (values ?? [alias.dnsName]).map(
      (value) =>
        `${type} ${JSON.stringify(routing, ["setIdentifier", "weight", "failover", "region"])} ${value} ${ttl}`,
    ),
  );
}

const factsAt = (listing, name) => factsOf(listing.filter(({ Name }) => canonicalName(Name) === name).map(fromWire));
const without = (facts, others) => [...new Set(facts)].filter((fact) => !others.includes(fact)).sort();
const difference = (was, is) => `-[${without(was, is)}] +[${without(is, was)}]`;

/** What `diff` says of some steps. */
async function diff(listing, steps) {
  const account = new Account({ listRecordSets: async () => ({ sets: listing }) }, { now: () => 0 }, 0);
  return review(parsePreview({ steps }), { get: async () => account });
}

/**
 * Takes the preview of a run whose steps are planned. It gives a function to call when the run has ended, with the
 * errors of its resources and the names that anyone else has written meanwhile. That gives the disagreements.
 * Every name of the run is counted once.
 */
export function previewRun(hostedZone, { steps, unwanted, counts, stackId }) {
  const going = [...unwanted, ...steps.flatMap(({ old, kind }) => (kind === "create" && old ? old : []))];
  const writing = steps.filter(({ kind }) => kind !== "same");
  const names = new Set([...writing, ...going].map(({ inputs }) => inputs.name));
  if (names.size === 0) return async () => [];
  const before = hostedZone.recordSets();
  const previewed = overTheWire([
    ...steps.map(({ old, inputs, kind, retainOnDelete }) => ({
      op: kind === "create" && old ? "replace" : kind,
      urn: inputs.__context.urn,
      oldState: old && shown(old),
      newState: kind === "same" ? undefined : { ...shown({ inputs, retainOnDelete }), stackId },
    })),
    ...unwanted.map((old) => ({ op: "delete", urn: old.inputs.__context.urn, oldState: shown(old) })),
  ]);
  const count = (key) => ((counts[key] = (counts[key] ?? 0) + 1), []);

  return async (errors, disturbed) => {
    const after = hostedZone.recordSets();
    const whole = await diff(before, previewed);
    // A run that fails may stop before its deletes.
    const undeleted = previewed.map((step) => ({
      ...step,
      oldState: step.oldState && { ...step.oldState, retainOnDelete: true },
    }));
    const reviews = errors.length > 0 ? [whole, await diff(before, undeleted)] : [whole];
    return [...names].flatMap((name) => {
      const isAt = (row) => row.name === name;
      const doubt = reviews.flat().find((change) => isAt(change) && change.uncertain);
      if (doubt) return count(`uncertain: ${doubt.note}`) && count("uncertain");
      // No preview can know of a write that others make after it, or of a call that gets no answer.
      if (disturbed.map(canonicalName).some((other) => [name, markerName(name, ZONE.name)].includes(other)))
        return count("disturbed");
      const failed = errors.filter(({ id }) =>
        [...writing, ...going].some((one) => one.id === id && one.inputs.name === name),
      );
      if (failed.some(({ message }) => message.includes("no answer"))) return count("unanswered");
      count("compared");
      const refusal = failed.find(({ message }) => message.startsWith(name) || message.includes(` ${name}`));
      if (
        reviews.every((rows) => rows.some((row) => isAt(row) && row.action === "refused") !== (refusal !== undefined))
      ) {
        return `${name}: diff and up disagree on a refusal. ${refusal?.message ?? "There was none."}`;
      }
      const made = difference(factsAt(before, name), factsAt(after, name));
      const said = reviews.map((rows) =>
        difference(
          ...["before", "after"].map((side) =>
            factsOf(
              rows.filter((row) => isAt(row) && row.action !== "refused").flatMap((change) => change[side] ?? []),
            ),
          ),
        ),
      );
      return said.includes(made) ? [] : `${name}: diff lists ${said[0]}, but up made ${made}`;
    });
  };
}
