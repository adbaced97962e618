// The `--target`s of a run. `--target-dependents` would reach the user's own resources, so children are matched by
// the names that a component gives them, which also covers those that do not exist yet.

const DYNAMIC = "pulumi-nodejs:dynamic/route53";

/** Pulumi refuses an unknown URN, but not a pattern that has no match. */
const NOTHING = "urn:pulumi:*::*::kube-route53:watch:Nothing::*";

export function nameIn(urn: string): string {
  return urn.split("::").slice(3).join("::");
}

function childUrn(component: string, type: string, suffix: string): string {
  const name = nameIn(component);
  return `${component.slice(0, -`::${name}`.length)}$${DYNAMIC}:${type}::${name}${suffix}`;
}

export function recordUrn(component: string, child: string): string {
  return childUrn(component, "Record", `/${child}`);
}

function targetsOf(component: string): string[] {
  const records = ["public", "private"].flatMap((place) => [`**/${place}`, `**/${place}/**`]);
  return [
    component,
    ...records.map((record) => recordUrn(component, record)),
    // The stars make these patterns, as none of them need exist.
    childUrn(component, "Deployment*", "-deployment"),
    childUrn(component, "Sync*", "-sync"),
    childUrn(component, "Failure*", ""),
  ];
}

/** With no components, the run only executes the program. */
export function targetFlags(components: readonly string[]): string[] {
  return (components.length > 0 ? components.flatMap(targetsOf) : [NOTHING]).map((urn) => `--target=${urn}`);
}

function asExpression(target: string): string {
  return target.replace(/\*\*?|[^\w]/g, (part) => ({ "**": ".*", "*": "[^:]*" })[part] ?? `\\${part}`);
}

/** Matches the URNs that a run for these components targets. */
export function targetPattern(components: readonly string[]): RegExp {
  return new RegExp(`^(${components.flatMap(targetsOf).map(asExpression).join("|")})$`);
}

/** The first resource that the targets would reach although it is not one of the components or a child of one. */
export function strayTarget(
  components: readonly string[],
  resources: readonly { readonly urn: string; readonly parent?: string }[],
): string | undefined {
  const targeted = targetPattern(components);
  const isOurs = (urn = ""): boolean => components.includes(urn);
  return resources.find(({ urn, parent }) => targeted.test(urn) && !isOurs(urn) && !isOurs(parent))?.urn;
}
