// The profile in force, from the AWS configuration files.
import { parseKnownFiles } from "@smithy/core/config";
import type { Connection } from "./connection";
import type { StackSettings } from "./stack-settings";

export type Section = Readonly<Record<string, string | undefined>>;

export interface Profile {
  readonly name: string;
  /** Undefined if the files have no such profile. */
  readonly section?: Section;
  /** Every section of the files. */
  readonly all: Readonly<Record<string, Section | undefined>>;
  /** The files that the stack names in place of the usual ones. */
  readonly files: { readonly filepath?: string; readonly configFilepath?: string };
  /** Whether the stack lists further files, which are not read. */
  readonly partial: boolean;
}

export const profileVariable = (): string | undefined =>
  process.env.AWS_PROFILE || process.env.AWS_DEFAULT_PROFILE || undefined;

export async function loadProfile(connection: Connection, settings: StackSettings): Promise<Profile> {
  const listed = settings.list<string>("sharedCredentialsFiles");
  const configFiles = settings.list<string>("sharedConfigFiles");
  const files = {
    filepath: listed.at(-1) ?? settings.get("sharedCredentialsFile"),
    configFilepath: configFiles.at(-1),
  };
  // The Automation API makes several runs in one process, and the files may change between them.
  const all = await parseKnownFiles({ ...files, ignoreCache: true });
  const name = connection.profile || (profileVariable() ?? "default");
  return { name, section: all[name], all, files, partial: listed.length > 1 || configFiles.length > 1 };
}

/** The profile, its `source_profile`, and so on to the one that holds the credentials. */
export function sourceChain({ section, all }: Profile): Section[] {
  const chain = new Set(section ? [section] : []);
  for (const link of chain) {
    const source = link !== section && link.aws_access_key_id ? undefined : all[link.source_profile ?? ""];
    if (source) chain.add(source);
  }
  return [...chain];
}
