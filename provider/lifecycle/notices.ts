import type { Place } from "../ownership/name-view";
import { describeZone } from "../dns/zone";

export function unmanagedNotice({ name, zone }: Place): string {
  return (
    `${name} already exists in ${describeZone(zone)} as declared, and nobody has marked it, so it is unmanaged: ` +
    "this resource never changes it, and destroy leaves it. To manage it, set `adopt: true`. If it is moving here from " +
    "`aws.route53.Record`, deploy `retainOnDelete: true` on that resource first, or its delete will remove the record."
  );
}

export function blockedNotice(name: string, refusal: string): string {
  return `${name} is blocked, and every \`pulumi up\` tries it again. ${refusal}`;
}
