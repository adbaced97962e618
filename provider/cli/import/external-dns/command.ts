// `kube-route53 import --external-dns`: external-dns's settings as a program. It reaches neither AWS nor a cluster.
import { UserError } from "../../../base/errors";
import { conclude, type ExitCode, type Terminal } from "../../terminal";
import { inInput, readText } from "../../input";
import { counted } from "../../report";
import { awsOptionsOf, zoneFlag, type ZoneFlags } from "../../zone-listing";
import { comment, construct, moduleOf, uniqueNames } from "../code";
import { argumentsOf, type Stated } from "./arguments";
import { instancesIn } from "./find";

export interface ExternalDnsOptions extends Omit<ZoneFlags, "zone"> {
  readonly zones: readonly string[];
}

interface Translation {
  readonly name: string;
  /** Undefined for an instance that does not write to Route 53. */
  readonly args?: object;
  readonly notes: readonly string[];
}

const SETTINGS = { what: "external-dns's Deployment or Helm values", maxMebibytes: 4, maxLines: 100_000 };
const HEAD = [
  "What external-dns publishes, from `kube-route53 import --external-dns`.",
  "It reads the cluster of the stack's `kubernetes:context`, or else kubectl's current one.",
  "external-dns also writes to each hosted zone below its domains, and to a private twin. Add any such to `zones`.",
];

function translate(text: string, stated: Stated): Translation[] {
  const unique = uniqueNames();
  const translations = instancesIn(text).map((instance): Translation => {
    const name = unique(instance.name);
    if ((instance.one("provider") ?? "aws") === "aws")
      return { name, args: argumentsOf(instance, stated), notes: instance.notes };
    return { name, notes: ["It is left out, as its --provider is not aws."] };
  });
  if (translations.some(({ args }) => args)) return translations;
  throw new UserError("Its --provider is not aws. KubernetesDns writes only to Route 53.");
}

export async function importExternalDns(
  file: string,
  options: ExternalDnsOptions,
  terminal: Terminal,
): Promise<ExitCode> {
  const zones = options.zones.map(zoneFlag);
  const aws = awsOptionsOf(options);
  const text = await readText(file, terminal, SETTINGS);
  const translations = inInput(file, () => translate(text, { zones, aws }));
  const blocks = translations.map(({ name, args, notes }) =>
    [
      ...notes.map((note) => comment(`Warning: ${name}: ${note}`)),
      ...(args ? [construct("KubernetesDns", name, args)] : []),
    ].join("\n"),
  );
  const declared = counted(translations.filter(({ args }) => args).length, "component");
  return conclude(terminal, {
    output: moduleOf("KubernetesDns", HEAD, blocks),
    losses: translations.flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`)),
    summary: `Declared ${declared}. Nothing was changed. Before \`pulumi up\`, run: pulumi preview --json --show-sames | kube-route53 diff`,
  });
}
