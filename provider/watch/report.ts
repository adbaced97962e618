// What a run and the watcher tell each other. It is plain data, and holds credentials.
import type { DeriveOptions } from "../kubernetes/derive";
import type { Access } from "../kubernetes/discovery/kubeconfig";
import type { ClusterList } from "../kubernetes/discovery/lister";
import type { Selection } from "../kubernetes/discovery/select";
import type { Guarded, Situation } from "../kubernetes/guard/guard";
import type { Remembered } from "../kubernetes/guard/remembered";
import type { KubeObject, Source } from "../kubernetes/objects/source";
import type { Props } from "../lifecycle/inputs";
import type { RecordStatus } from "../lifecycle/status";
import type { Credentials } from "./credentials";
import type { Request } from "./hosts";
import type { Template } from "./unrecorded";

/** With each kind as its id. */
type Plain<T> = Omit<T, "kinds"> & { readonly kinds?: readonly string[] };

/** All that goes into a derivation besides the cluster's objects and the component's past. */
export interface Recipe {
  readonly name: string;
  readonly selection: Plain<Selection>;
  readonly passed: readonly (Omit<KubeObject, "kind"> & { readonly kind: string })[];
  readonly statements: readonly (Source & { readonly hostnames: readonly string[] })[];
  readonly options: Plain<DeriveOptions> & { readonly strict?: boolean };
  readonly allowEmpty?: boolean;
  /** The program's functions, as `packCallbacks` gives them. */
  readonly callbacks?: string;
  /** Set in their place if they cannot leave the program: whether there is only a `filter`, and what they gave. */
  readonly opaque?: { readonly onlyFilters: boolean; readonly requests: readonly Request[] };
}

/** What the watcher needs to go on from a run that has read the cluster. */
export interface Briefing {
  readonly access: Access;
  readonly listings: readonly ClusterList[];
  readonly recipe: Recipe;
  readonly templates: readonly Template[];
  readonly credentials: Credentials;
  readonly situation: Pick<Situation, "cluster" | "isManaged">;
  /** What the component has had until this run, and what it has if the run succeeds. */
  readonly before: Guarded["memory"];
  readonly after: Guarded["memory"];
  /** See `Neighbourhood.namesOfOthers`. */
  readonly neighbours: readonly string[];
  /** Why the watcher cannot know what a run would write. */
  readonly restraint?: string;
}

export interface Report {
  /** The component's URN. */
  readonly component: string;
  /** Why this program must not be applied: it is not what was last deployed. */
  readonly outdated?: string;
  /** Why a run would change nothing. */
  readonly failure?: string;
  /** Left out if the cluster was not read. */
  readonly briefing?: Briefing;
  /** Of the children that the watcher has published since the last run, those that are no longer declared. */
  readonly abandoned: readonly string[];
  /** The records that this run lets go of. */
  readonly dropped: readonly Remembered[];
  /** The `unsettled` of the last run, whose watcher may have ended before it could see to them. */
  readonly inherited?: readonly Remembered[];
}

export interface Advice {
  /** Records that an earlier run let go of, and that Pulumi kept for the sake of a resource that depends on them. */
  readonly pinned: readonly Remembered[];
  /** Those that may turn out so once this run has ended. */
  readonly unsettled: readonly Remembered[];
}

export interface Turn {
  /** What to write. They may be newer than the run's own. */
  readonly inputs: Props;
  /** The watcher has published just these, and logged it. */
  readonly isPublished?: boolean;
}

/** What came of a run's turn at a record. */
export interface Done {
  readonly urn: string;
  /** Left out where it failed. */
  readonly status?: RecordStatus | "deleted";
}

/** What a run's provider asks, so that the two take turns at each record. */
export interface Turns {
  write(news: Props): Promise<Turn>;
  /** Throws if the record has to stay. */
  delete(urn: string): Promise<void>;
  done(done: Done): Promise<void>;
}

/** Those, and what its program asks. */
export interface Answers extends Turns {
  /** What the watcher has published for a component since the last run. */
  unrecorded(component: string): Promise<readonly Remembered[]>;
  /** Throws if the run has to stop. */
  report(report: Report): Promise<Advice>;
}
