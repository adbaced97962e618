// A descriptor holds all that is known of one kind. To add a kind, write one and put it in the list in index.ts.
import type { Written } from "../../dns/unknown";
import { Annotations } from "../annotations/annotations";
import { Cluster } from "../objects/cluster";
import type { KubeObject, ObjectKind, Source } from "../objects/source";
import type { Endpoint, RecordOptions, Targets } from "../read/endpoint";
import type { Settings } from "../settings";
import type { Notice } from "../warning";

export interface Kind extends ObjectKind {
  /** Another group that manifests may give. Discovery does not look there. */
  readonly formerGroup?: string;
  /** Default: any that the cluster serves. */
  readonly versions?: readonly string[];
  /** Empty where the cluster has to be asked. */
  readonly plural: string;
  /** Whether its objects lie in no namespace. */
  readonly clusterWide?: boolean;
  /** Whether its objects are about DNS itself, with names and options in their fields and not in annotations. */
  readonly isRecord?: boolean;
  /** The names that an object asks for. Left out for a kind that others only refer to. */
  readonly hosts?: (reading: Reading) => Host[];
  /** The hosts for names that `mapHostnames` adds. Default: each at `targets`. */
  readonly hostsNamed?: (reading: Reading, names: readonly Written[]) => Host[];
  /** An object's own address, for a kind that can be the `source` of stated hostnames. */
  readonly targets?: (reading: Reading) => Targets;
  /** Undefined while that is unknown. Default: every object. */
  readonly isWanted?: (reading: Reading) => boolean | undefined;
  /** For a kind whose objects change others: given all of its own, it gives the change. */
  readonly amend?: (own: readonly KubeObject[]) => (object: KubeObject) => KubeObject;
}

export interface SettingsWithKinds extends Settings {
  /** The kinds that are read, custom ones included. Default: DEFAULT_KINDS. */
  readonly kinds?: readonly Kind[];
}

/** One object, and what is needed to read it. */
export interface Reading {
  readonly object: KubeObject;
  readonly kind: Kind;
  /** The object's. */
  readonly manifest: unknown;
  readonly annotations: Annotations;
  readonly cluster: Cluster;
  readonly settings: Settings;
  warn(warning: Notice & { readonly hostname?: Written }, via?: readonly Source[]): void;
}

/** An endpoint, less what every kind has in common. */
export interface Host extends Targets, Pick<Endpoint, "hostname" | "stated" | "type" | "scheme"> {
  /** Default: those of the object's annotations. */
  readonly options?: RecordOptions;
}
