// How the usual child of a component is stored. At each step the engine walks every value of every resource, so a
// first deployment costs values times resources. Here the hidden ones become two texts. They are plain words and no
// JSON, since a preview blanks out a secret such as "zone" wherever it stands.
import { isDeepStrictEqual } from "node:util";
import { defined } from "../base/defined";
import type { Props } from "./inputs";
import type { RecordProvider } from "./record-provider";
import { STATE_VERSION, type State } from "./state";

/** The format of a state as text. */
const VERSION = "2";

function stateText({ token, stack, stackId, home, changeId, written, zone, connection }: State): string {
  const place = [
    zone.id,
    zone.name,
    zone.private ? "p" : "",
    new URLSearchParams(connection as Record<string, string>),
  ];
  return [VERSION, token, stack, stackId, home, changeId, written, ...place].join(" ");
}

/** A record's `__state`, however it is stored. */
export function unpackedState(stored: State | string): State {
  if (typeof stored !== "string") return stored;
  const words = stored.split(" ").map((word) => word || undefined);
  const [version, token, stack, stackId, home, changeId, written, id, name, isPrivate, connection] = words;
  return defined({
    version: version === VERSION ? STATE_VERSION : Number(version),
    token,
    stack,
    stackId,
    home,
    changeId,
    written: written?.split(","),
    zone: { id, name, private: isPrivate !== undefined },
    connection: Object.fromEntries(new URLSearchParams(connection)),
  }) as State;
}

/** A resource's inputs or outputs, however they are stored. */
export function unpacked<T extends object>(stored: T): T {
  const { __context: context, __state: state } = stored as { __context?: unknown; __state?: State | string };
  const [, defaultOwner, urn] = (typeof context === "string" && /^(\S+) (.+)$/s.exec(context)) || [];
  if (!urn) return stored;
  const hidden = { __context: { defaultOwner, syncedByParent: true, urn }, __state: state && unpackedState(state) };
  return { ...stored, onConflict: "warn", ...defined(hidden) };
}

/** Whatever would not come back just as it is stays as it is. */
export function packed<T extends object>(props: T): T {
  const { onConflict, __context: context, ...rest } = props as Partial<Props> & { __state?: State };
  if (!onConflict || !context || context.secrets) return props;
  const short = { ...rest, __context: `${context.defaultOwner} ${context.urn}` };
  const candidates = rest.__state ? [{ ...short, __state: stateText(rest.__state) }, short] : [short];
  return (candidates.find((one) => isDeepStrictEqual(unpacked(one), props)) ?? props) as T;
}

/** A resource that is stored in full stays so, or a preview or a refresh would show a change that nobody has made. */
function inFormOf<T extends object>(stored: { readonly __context?: unknown }, props: T): T {
  return typeof stored.__context === "object" ? props : packed(props);
}

/** The provider as the engine meets it. */
export function withPacking(provider: RecordProvider): RecordProvider {
  return {
    ...provider,
    async check(olds, news) {
      const { inputs, failures } = await provider.check(unpacked(olds), unpacked(news));
      return { inputs: inFormOf(olds, inputs), failures };
    },
    diff: (id, olds, news) => provider.diff(id, unpacked(olds), unpacked(news)),
    async create(news) {
      const { id, outs } = await provider.create(unpacked(news));
      return { id, outs: inFormOf(news, outs) };
    },
    async update(id, olds, news) {
      const { outs } = await provider.update(id, unpacked(olds), unpacked(news));
      return { outs: inFormOf(news, outs) };
    },
    async read(given, stored) {
      const { id, props, inputs } = await provider.read(given, unpacked(stored));
      return { id, props: props && inFormOf(stored, props), inputs: inputs && inFormOf(stored, inputs) };
    },
    delete: (id, props) => provider.delete(id, unpacked(props)),
  };
}
