// Where a record is published, but not quite as its arguments say.
import { canEvaluateHealth } from "./alias-rule";
import { ARGUMENT_SCHEMAS } from "./argument-schemas";
import type { Declaration } from "./declaration";

/** The arguments need not be valid: a part of one is missing where the resource that it comes from has failed. */
export function valueWarnings({ name, alias: given }: Declaration): string[] {
  const alias = given && ARGUMENT_SCHEMAS.alias.safeParse(given).data;
  if (!alias?.evaluateTargetHealth || canEvaluateHealth(alias)) return [];
  return [
    `${name} is published without \`evaluateTargetHealth\`, since Route 53 cannot evaluate the health of CloudFront. ` +
      "Remove that setting.",
  ];
}
