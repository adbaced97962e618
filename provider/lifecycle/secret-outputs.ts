// The engine keeps an output secret only if an input of the same name was. These are derived under other names.
import { CONTENT_KEYS, type Props } from "./inputs";

/** How Pulumi's protocol spells a secret. */
const SIGNATURE = { "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270" };

/**
 * Where a refresh copies values to. They are always secret, since the context cannot list what is made secret outside
 * the program's process, as by a policy.
 */
const DRIFT_KEYS = ["drift", "__declared"];

function marked<T extends object>(props: T, keys: readonly string[]): T {
  const present = Object.entries(props).filter(([key, value]) => keys.includes(key) && value !== undefined);
  return {
    ...props,
    ...Object.fromEntries(present.map(([key, value]) => [key, { ...SIGNATURE, value: value as unknown }])),
  };
}

/** For inputs that are taken from state, where the program gave none by which the engine could tell. */
export function withSecretInputsMarked(inputs: Props): Props {
  return marked(inputs, [...DRIFT_KEYS, ...(inputs.__context.secrets ?? [])]);
}

/** For a held record, which repeats its old content: what was secret there stays so. */
export function withOldSecretsListed(olds: Partial<Props>, inputs: Props): Props {
  const kept = olds.__context?.secrets?.filter((key) => CONTENT_KEYS.includes(key) && key in inputs) ?? [];
  if (kept.length === 0) return inputs;
  const secrets = [...new Set([...kept, ...(inputs.__context.secrets ?? [])])].sort();
  return { ...inputs, __context: { ...inputs.__context, secrets } };
}

export function withSecretsMarked(outputs: object): object {
  const { secrets } = (outputs as Props).__context;
  if (!secrets) return marked(outputs, DRIFT_KEYS);
  const derived = Object.entries({ name: "fqdn", zone: "zoneId" }).filter(([input]) => secrets.includes(input));
  return marked(outputs, [...DRIFT_KEYS, "__state", ...derived.map(([, output]) => output)]);
}
