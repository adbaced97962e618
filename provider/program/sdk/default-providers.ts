import * as pulumi from "@pulumi/pulumi";

/** Whether the stack rules out a package's default provider, and so the account or cluster that it would find. */
export function isDefaultProviderDisabled(name: string): boolean {
  const [config, key] = [new pulumi.Config("pulumi"), "disable-default-providers"];
  // The engine takes an empty text for an empty list.
  const disabled = config.get(key) ? config.requireObject<unknown>(key) : [];
  return [disabled].flat().some((entry) => [name, "*"].includes(String(entry).trim()));
}
