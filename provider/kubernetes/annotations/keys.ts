// An annotation goes by a short name here: external-dns's as they are, `kops/...` and `gardener/...`.

const FAMILIES = [
  ["external-dns.alpha.kubernetes.io", ""],
  ["external-dns.kubernetes.io", ""],
  ["dns.alpha.kubernetes.io", "kops/"],
  ["dns.gardener.cloud", "gardener/"],
] as const;

export interface AnnotationName {
  readonly name: string;
  readonly mistypedPrefix?: boolean;
}

/** The short name of a key, or undefined if it belongs to no DNS controller. */
export function annotationName(key: string): AnnotationName | undefined {
  const text = key.trim().toLowerCase();
  const slashless = FAMILIES.find(([known]) => text.startsWith(`${known}.`) && !text.includes("/"));
  if (slashless) return { name: slashless[1] + text.slice(slashless[0].length + 1), mistypedPrefix: true };
  const [prefix = "", ...rest] = text.split("/");
  const found = FAMILIES.find(([known]) => known === prefix || isNearMiss(prefix, known));
  return found && { name: found[1] + rest.join("/"), mistypedPrefix: found[0] !== prefix };
}

/** The one of `names` that `name` is, or is a typo for. */
export function meantBy(name: string, names: readonly string[]): string | undefined {
  for (const candidate of names) if (candidate === name || isNearMiss(name, candidate)) return candidate;
  return undefined;
}

export const HOSTNAME_ANNOTATIONS = ["hostname", "kops/external", "kops/internal", "gardener/dnsnames"];

/** Those whose values end up in the names of resources. */
export const NAMING_ANNOTATIONS = [
  ...HOSTNAME_ANNOTATIONS,
  "internal-hostname",
  "set-identifier",
  "gardener/routing-policy",
];

/** Whether one slip of the keyboard (a letter added, dropped, changed or swapped) makes `text` of `word`. */
export function isNearMiss(text: string, word: string): boolean {
  if (text === word || Math.abs(text.length - word.length) > 1) return false;
  let start = 0;
  while (text[start] === word[start]) start++;
  const [typed, meant] = [text.slice(start), word.slice(start)];
  return (
    typed.slice(1) === meant ||
    typed === meant.slice(1) ||
    typed.slice(1) === meant.slice(1) ||
    typed === meant.charAt(1) + meant.charAt(0) + meant.slice(2)
  );
}
