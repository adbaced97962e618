// The engine keeps an output secret only if an input of the same name was. These are derived under other names.
import type { Props } from "./inputs";

/** How Pulumi's protocol spells a secret. */
const SIGNATURE = { "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270" };

/** For inputs that `check` takes from state, where the program gave none by which the engine could tell. */
export function withSecretInputsMarked(inputs: Props): Props {
  const secrets = (inputs.__context.secrets ?? []).filter((key) => inputs[key] !== undefined);
  return { ...inputs, ...Object.fromEntries(secrets.map((key) => [key, { ...SIGNATURE, value: inputs[key] }])) };
}

export function withSecretsMarked(outputs: object): object {
  const { __context: context, fqdn, zoneId, __state: state } = outputs as Props;
  const { secrets } = context;
  if (!secrets) return outputs;
  return {
    ...outputs,
    ...(secrets.includes("name") && { fqdn: { ...SIGNATURE, value: fqdn } }),
    ...(secrets.includes("zone") && { zoneId: { ...SIGNATURE, value: zoneId } }),
    __state: { ...SIGNATURE, value: state },
  };
}
