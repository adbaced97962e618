// The sets of a routed or shared name are all CNAMEs, or none. So its members cannot become aliases one by one: the
// first would push the others out, and take all the traffic. That matters where a version learns a hostname's alias
// zone, since nobody has asked for the change.
import { aliasZoneOf, hostingTarget } from "../dns/aws-hosts";
import { describeZone } from "../dns/zone";
import type { Claim, Want } from "./claim";
import type { NameView } from "./name-view";
import type { Refused } from "./plan";

/** The refusal of an alias to S3, Elastic Beanstalk or the like beside live CNAMEs. `others` are the other claims. */
export function cnameGroupConflict(view: NameView, want: Want, others: readonly Claim[]): Refused | undefined {
  const target = want.sets[0]?.alias?.dnsName;
  if (target === undefined || aliasZoneOf(target) || !hostingTarget(view.name, target)) return undefined;
  const isShared = want.shared && others.some(({ shared, sets }) => shared && sets[0]?.type === "CNAME");
  const set = view.sets.find(
    ({ type, routing }) =>
      type === "CNAME" && (isShared || (routing && want.setIdentifier && routing.setIdentifier !== want.setIdentifier)),
  );
  const message =
    `${view.name} is a group of CNAMEs in ${describeZone(view.zone)}, whose members cannot become aliases one by one.\n` +
    "Nothing was changed. Set `preferCname: true` on each of them.";
  return set && { kind: "refused", cause: { kind: "other-type", set }, message };
}
