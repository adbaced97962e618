// A run's derivation, put so that the watcher can repeat it on newer objects.
import * as pulumi from "@pulumi/pulumi";
import { containsUnknown, ENGINE_UNKNOWN } from "../dns/unknown";
import { KINDS } from "../kubernetes/kinds";
import type { Kind } from "../kubernetes/kinds/descriptor";
import { stackIdOf } from "../lifecycle/inputs";
import { childOptions } from "../program/component/children";
import type { Derivation } from "../program/kubernetes-dns/endpoints";
import type { GuardedRun } from "../program/kubernetes-dns/guard";
import { providerKeys } from "../program/record/aws-provider";
import { TYPES } from "../program/sdk/loader";
import { wasTransformed } from "../program/sdk/transforms";
import { PROVIDER_KEYS } from "../route53/stack-settings";
import { packCallbacks } from "./callbacks";
import type { Credentials } from "./credentials";
import { requestsOf } from "./hosts";
import type { Briefing, Recipe } from "./report";
import type { Template } from "./unrecorded";

const TRANSFORMED = "A transformation reaches its records, and may change them.";
const OPAQUE =
  "Its `filter`, `mapHostnames` or `customKinds` cannot leave the program. Have them capture only plain data, such " +
  "as a list in place of a Set, and use no module, no `process` and no `this`.";

const idsOf = (kinds?: readonly Kind[]): string[] | undefined => kinds?.map(({ id }) => id);

function recipeOf({ name, args, wanted, warnings }: Derivation, read: NonNullable<Derivation["read"]>): Recipe {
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
    opaque: callbacks ? undefined : { onlyFilters, requests: requestsOf(wanted, warnings) },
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

function restraintOf(run: Derivation, guarded: GuardedRun, { recipe, templates }: Briefing): string | undefined {
  if (wasTransformed(TYPES.deployment, `${run.name}-deployment`, childOptions(run))) return TRANSFORMED;
  if (recipe.opaque) return OPAQUE;
  if (guarded.failure) return "Its runs fail.";
  if (guarded.incomplete) return `${guarded.incomplete}.`;
  const lacksId = templates.some(({ props }) => props.__context.run?.stackId === stackIdOf(ENGINE_UNKNOWN));
  const isUnknown = lacksId || containsUnknown([templates, recipe.options, recipe.passed]);
  return isUnknown ? "Not all its arguments are known." : undefined;
}

/** Undefined if the cluster was not read. */
export function briefingOf(run: Derivation, guarded: GuardedRun, templates: readonly Template[]): Briefing | undefined {
  const { read, past, recalled, cluster, isManaged, neighbourhood } = run;
  if (read === undefined) return undefined;
  const { access, listings } = read.discovery.trail;
  const before = { records: recalled, cluster: past.memory?.cluster };
  const briefing = {
    ...{ access, listings, templates, before },
    recipe: recipeOf(run, read),
    after: guarded.memory ?? before,
    credentials: credentialsOf(),
    situation: { cluster, isManaged },
    neighbours: neighbourhood.namesOfOthers(templates.map(({ zone }) => zone)),
  };
  return { ...briefing, restraint: restraintOf(run, guarded, briefing) };
}
