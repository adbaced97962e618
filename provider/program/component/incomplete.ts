// A run in which a component cannot tell all the records that it wants. It keeps those that it has, and says so.
import * as pulumi from "@pulumi/pulumi";
import { INCOMPLETE, withheldLines, type Withheld } from "../../lifecycle/phrases";

export function warn(component: pulumi.Resource, message: string): void {
  void pulumi.log.warn(message, component);
}

/**
 * A preview also lists the records, zone by zone, which is how `kube-route53 diff` learns of them.
 * @param records Those that stay as they are, with "[secret]" for each name or id that is one.
 */
export function warnWithheld(component: pulumi.Resource, message: string, records: readonly Withheld[]): void {
  warn(component, pulumi.runtime.isDryRun() ? message + withheldLines(records) : message);
}

/** @param cause Such as "Its clusters are not known yet". */
export function warnIncomplete(component: pulumi.Resource, cause: string): void {
  const effect = pulumi.runtime.isDryRun()
    ? `so this preview is incomplete: ${INCOMPLETE}`
    : "as a resource has failed or was not targeted, so no record is deleted. Run `pulumi up` again once that is deployed.";
  warn(component, `${cause}, ${effect}`);
}

/** @param component Such as `KubernetesDns "edge"`. */
export function forgottenMessage(component: string): string {
  return (
    `${component} cannot tell which records it has: the state does not hold its last run, and its zones cannot be read. ` +
    "Nothing was deleted. Correct whatever else has failed, check the access to the zones, and run `pulumi up` again."
  );
}
