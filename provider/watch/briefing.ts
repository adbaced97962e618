// A run's derivation, put so that the watcher can repeat it on newer objects.
import * as pulumi from "@pulumi/pulumi";
import { containsUnknown, ENGINE_UNKNOWN } from "../dns/unknown";
import { KINDS } from "../kubernetes/kinds";
import type { Kind } from "../kubernetes/kinds/descriptor";
import { stackIdOf } from "../lifecycle/inputs";
import type { KubernetesDnsArgs } from "../program/kubernetes-dns/args";
import type { Derivation } from "../program/kubernetes-dns/endpoints";
import type { GuardedRun } from "../program/kubernetes-dns/guard";
import { providerKeys } from "../program/record/aws-provider";
import { PROVIDER_KEYS } from "../route53/stack-settings";
import { packCallbacks } from "./callbacks";
import type { Credentials } from "./credentials";
import { requestsOf } from "./hosts";
import type { Briefing, Recipe } from "./report";
import type { Template } from "./unrecorded";

export interface Briefed {
  readonly name: string;
  readonly args: KubernetesDnsArgs;
  readonly derivation: Derivation;
  readonly guarded: GuardedRun;
  readonly templates: readonly Template[];
  readonly isTransformed: boolean;
}

const TRANSFORMED = "A transformation reaches its records, and may change them.";
const OPAQUE =
  "Its `filter`, `mapHostnames` or `customKinds` cannot leave the program. Have them capture only plain data, such " +
  "as a list in place of a Set, and use no module, no `process` and no `this`.";

const idsOf = (kinds?: readonly Kind[]): string[] | undefined => kinds?.map(({ id }) => id);

function recipeOf({ name, args, derivation }: Briefed, read: NonNullable<Derivation["read"]>): Recipe {
  const { discovered, statements = [], live, kinds, filter, mapHostnames, ...settings } = read.options;
  const { selection } = read.discovery.trail;
  const callbacks = packCallbacks(args);
  const onlyFilters = !mapHostnames && (kinds ?? []).every((kind) => KINDS.includes(kind));
  return {
    name,
    selection: { ...selection, kinds: idsOf(selection.kinds), settings: undefined },
    passed: read.passed.map(({ kind, label, namespace, secretNames, secretValues, manifest, secrets }) => ({
      ...{ label, namespace, secretNames, secretValues, manifest, secrets },
      kind: kind.id,
    })),
    statements: statements.map(({ label, namespace, secretNames, secretValues, hostnames }) => ({
      ...{ label, namespace, secretNames, secretValues },
      hostnames: hostnames.filter((hostname) => typeof hostname === "string"),
    })),
    options: { ...settings, kinds: idsOf(kinds) },
    allowEmpty: read.allowEmpty,
    callbacks,
    opaque: callbacks ? undefined : { onlyFilters, requests: requestsOf(derivation.wanted, derivation.warnings) },
  };
}

function credentialsOf(): Credentials {
  const settings = PROVIDER_KEYS.map((key) => [`aws:${key}`, pulumi.runtime.getConfig(`aws:${key}`)]);
  return {
    settings: Object.fromEntries(settings),
    keys: Object.fromEntries(providerKeys()),
    variables: Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith("AWS_"))),
  };
}

function restraintOf({ guarded, templates, isTransformed }: Briefed, recipe: Recipe): string | undefined {
  if (isTransformed) return TRANSFORMED;
  if (recipe.opaque) return OPAQUE;
  if (guarded.failure) return "Its runs fail.";
  if (guarded.incomplete) return `${guarded.incomplete}.`;
  const lacksId = templates.some(({ props }) => props.__context.run?.stackId === stackIdOf(ENGINE_UNKNOWN));
  const isUnknown = lacksId || containsUnknown([templates, recipe.options, recipe.passed]);
  return isUnknown ? "Not all its arguments are known." : undefined;
}

/** Undefined if the cluster was not read. */
export function briefingOf(run: Briefed): Briefing | undefined {
  const { derivation, guarded, templates } = run;
  const { read, past, recalled, cluster, isManaged, neighbourhood } = derivation;
  if (read === undefined) return undefined;
  const { access, listings } = read.discovery.trail;
  const recipe = recipeOf(run, read);
  const before = { records: recalled, cluster: past.memory?.cluster };
  return {
    ...{ access, listings, recipe, templates, before },
    after: guarded.memory ?? before,
    credentials: credentialsOf(),
    situation: { cluster, isManaged },
    neighbours: neighbourhood.namesOfOthers(templates.map(({ zone }) => zone)),
    restraint: restraintOf(run, recipe),
  };
}
