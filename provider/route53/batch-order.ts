import type { Change } from "../dns/record-set";

/** Aliases after the aliases that they point to. */
function targetsFirst(aliases: readonly Change[]): Change[] {
  const ordered = new Set<Change>();
  const seen = new Set<Change>();
  const visit = (change: Change): void => {
    if (seen.has(change)) return;
    seen.add(change);
    aliases.filter(({ name }) => name === change.set.alias?.dnsName).forEach(visit);
    ordered.add(change);
  };
  aliases.forEach(visit);
  return [...ordered];
}

/** Route 53 checks each change against what the ones before it left, so deletes go first, and targets before aliases. */
export function inBatchOrder(changes: readonly Change[]): Change[] {
  const some = (action: Change["action"], alias: boolean): Change[] =>
    changes.filter((change) => change.action === action && (change.set.alias !== undefined) === alias);
  return [
    ...targetsFirst(some("DELETE", true)).reverse(),
    ...some("DELETE", false),
    ...some("CREATE", false),
    ...targetsFirst(some("CREATE", true)),
  ];
}
