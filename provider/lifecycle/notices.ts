import { IS_BLOCKED } from "./phrases";

import { describeZone, type Zone } from "../dns/zone";

export function blockedNotice(name: string, refusal: string): string {
  return `${name} ${IS_BLOCKED} ${refusal}`;
}

export function leftBehindNotice(name: string, zone: Zone): string {
  return (
    `${name} stays in ${describeZone(zone)} for a resource that was to take it over, and has not been written yet. ` +
    "If you have removed that resource, end the record with `kube-route53 release --state FILE --delete-records`."
  );
}
