// What has become of each host that an object asks for, in words that the object's own team may read.
import { groupBy } from "../base/group";
import type { DerivedRecord } from "../kubernetes/derive";
import type { Access } from "../kubernetes/discovery/kubeconfig";
import { worded, type Skip, type Warning } from "../kubernetes/warning";
import type { RecordStatus } from "../lifecycle/status";
import { isUnpublished, refusalFor } from "../program/kubernetes-dns/skipped";

export interface ObjectReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly uid: string;
}

export interface Host {
  /** Empty where it is about the whole object. */
  readonly hostname: string;
  /** `waiting` is sound, and takes a run. `skipped` goes without what the object asks for. */
  readonly status: RecordStatus | "waiting" | "skipped";
  /** The cause and the fix. It holds no secret, and nothing of another namespace's or another owner's. */
  readonly reason?: string;
  /** Such as `Ingress shop/web`. */
  readonly source: string;
  /** Left out for what the program passes. */
  readonly object?: ObjectReference;
}

export interface ComponentHosts {
  /** Its URN. */
  readonly component: string;
  readonly access: Access;
  readonly hosts: readonly Host[];
}

/** One source's wish for one host: its children, or why it goes without. */
export interface Request extends Pick<Host, "hostname" | "source"> {
  readonly children: readonly string[];
  readonly refusal?: Pick<Host, "status" | "reason">;
}

const CONTESTED =
  "Another namespace, or the program, has this name or asks for it too. Use another host, or have the team that runs " +
  "DNS move or share it.";

const REASONS: Partial<Record<Host["status"], string>> = {
  waiting: "It waits for the next `pulumi up`, which the watcher starts by itself.",
  skipped: "Another resource of the Pulumi stack has this name. Use another host, or have it removed there.",
};

/** The worst first. */
const STATUSES: readonly Host["status"][] = ["blocked", "skipped", "unmanaged", "waiting", "pending", "withdrawn"];

const keyOf = ({ hostname, source }: Pick<Request, "hostname" | "source">): string => `${hostname} ${source}`;

function refusalOf(warning: Warning, isShared: boolean): Skip & Pick<Host, "status"> {
  const namesOthers = ["rival", "newcomer"].includes(warning.kind) && (isShared || /namespace/.test(warning.reason));
  const isOwn = new Set(warning.sources.map(({ namespace }) => namespace)).size === 1;
  const [reason, detail] = namesOthers ? [CONTESTED] : [warning.reason, isOwn ? warning.detail : undefined];
  return { ...worded({ ...warning, reason, detail }), status: warning.kind === "pending" ? "pending" : "skipped" };
}

export function requestsOf(records: readonly DerivedRecord[], warnings: readonly Warning[]): Request[] {
  const asking = records.flatMap(({ hostname, secretName, endpoints, remembered: { child } }) =>
    endpoints.map(({ source }) => ({ name: hostname, hostname: secretName ? "[secret]" : hostname, child, ...source })),
  );
  const requests = new Map<string, Request>();
  for (const { hostname, label: source, child } of asking) {
    const key = keyOf({ hostname, source });
    requests.set(key, { hostname, source, children: [...(requests.get(key)?.children ?? []), child] });
  }

  const byName = groupBy(asking, ({ name }) => name);
  for (const warning of warnings.filter(isUnpublished)) {
    const askers = byName.get(warning.hostname ?? "") ?? [];
    const namespaces = new Set([...askers, ...warning.sources].map(({ namespace }) => namespace));
    const { hostname, status, reason } = refusalOf(warning, namespaces.size > 1);
    // The others among its sources, such as a route's Gateway, do not ask for the host.
    const labels = warning.sources.map(({ label }) => label);
    for (const source of labels.filter((one, index) => index === 0 || askers.some(({ label }) => label === one)))
      requests.set(keyOf({ hostname, source }), { hostname, source, children: [], refusal: { status, reason } });
  }
  return [...requests.values()];
}

export function hostOf({ children, refusal, ...request }: Request, statusOf: (child: string) => Host["status"]): Host {
  const statuses = children.map(statusOf);
  const status = STATUSES.find((one) => statuses.includes(one)) ?? "published";
  return { ...request, ...(refusal ?? { status, reason: refusalFor(status) ?? REASONS[status] }) };
}
