// The health checks of all accounts. Nothing is ever probed: a check passes unless a test has said that its target is down.
import { randomUUID } from "node:crypto";
import { BlockList, isIP } from "node:net";
import { isDeepStrictEqual } from "node:util";
import { AwsError, invalidInput } from "./aws-error";
import { checkElement, checkField, HEALTH_CHECK } from "./schema";
import type { HealthCheck, HealthCheckConfig } from "./types";

const QUOTA = 200;
const MOST_CHILDREN = 255;

/** The ranges of RFC 5735, 6598 and 5156, which include those for documentation. */
const FORBIDDEN = new BlockList();
for (const range of [
  ...["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12"],
  ...["192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3", "::/127", "fc00::/7", "fe80::/10", "ff00::/8"],
  ...["192.0.2.0/24", "192.88.99.0/24", "198.51.100.0/24", "203.0.113.0/24"],
  ...["2001::/23", "2001:db8::/32", "2002::/16", "3ffe::/16", "5f00::/8"],
]) {
  const [network = "", bits] = range.split("/");
  FORBIDDEN.addSubnet(network, Number(bits), isIP(network) === 4 ? "ipv4" : "ipv6");
}

/** The settings of a check that probes something, with Route 53's defaults. */
function probing(given: HealthCheckConfig): HealthCheckConfig {
  const { Type, IPAddress, FullyQualifiedDomainName: host, ResourcePath: path } = given;
  const { Port = { HTTP: 80, HTTPS: 443 }[Type as string], RequestInterval = 30, FailureThreshold = 3 } = given;
  checkField("Port", Port, Port !== undefined);
  checkField("ResourcePath", path, path === undefined || Type !== "TCP");
  checkField("FullyQualifiedDomainName", host, IPAddress !== undefined || !!host);
  checkField("EnableSNI", given.EnableSNI, Type === "HTTPS" || !given.EnableSNI);
  const version = isIP(IPAddress ?? "");
  if (IPAddress && FORBIDDEN.check(IPAddress, version === 4 ? "ipv4" : "ipv6")) {
    throw invalidInput(`IPv${version} address ${IPAddress} is forbidden`);
  }
  return { EnableSNI: false, MeasureLatency: false, ...given, Port, RequestInterval, FailureThreshold };
}

interface Entry {
  readonly account: string;
  readonly CallerReference: string;
  HealthCheckConfig: HealthCheckConfig;
  HealthCheckVersion: number;
  isDeleted?: true;
}

export const noSuchHealthCheck = (id: string): AwsError =>
  new AwsError("NoSuchHealthCheck", `No health check exists with the specified ID ${id}`, 404);

/** Where `account` is left out, a test is asking, and sees them all. */
export class HealthCheckStore {
  /** The addresses and hostnames that do not answer. */
  readonly down = new Set<string>();
  /** Deleted checks stay, since their caller references cannot be used again. */
  private readonly byId = new Map<string, Entry>();

  constructor(private readonly newId: () => string = randomUUID) {}

  list(account?: string): HealthCheck[] {
    return [...this.byId.keys()].filter((id) => this.has(id, account)).map((id) => this.get(id));
  }

  has(id: string, account?: string): boolean {
    const entry = this.byId.get(id);
    return entry !== undefined && !entry.isDeleted && entry.account === (account ?? entry.account);
  }

  hasIssued(id: string): boolean {
    return this.byId.has(id);
  }

  get(Id: string, account?: string): HealthCheck {
    const { CallerReference, HealthCheckConfig, HealthCheckVersion } = this.entry(Id, account);
    return structuredClone({ Id, CallerReference, HealthCheckConfig, HealthCheckVersion });
  }

  create(account: string, CallerReference: string, given: HealthCheckConfig): HealthCheck {
    checkField("CallerReference", CallerReference, /^.{1,64}$/s.test(CallerReference));
    const HealthCheckConfig = this.completed(given, account);
    for (const [id, earlier] of this.byId) {
      if (earlier.account !== account || earlier.CallerReference !== CallerReference) continue;
      if (!earlier.isDeleted && isDeepStrictEqual(earlier.HealthCheckConfig, HealthCheckConfig)) return this.get(id);
      const message = "A different health check has already been created with the specified caller reference.";
      throw new AwsError("HealthCheckAlreadyExists", message, 409);
    }
    if (this.list(account).length >= QUOTA)
      throw new AwsError("TooManyHealthChecks", `The account has reached its limit of ${QUOTA} health checks.`);
    const id = this.newId();
    this.byId.set(id, { account, CallerReference, HealthCheckConfig, HealthCheckVersion: 1 });
    return this.get(id);
  }

  update(id: string, changes: Partial<HealthCheckConfig>, version?: number, account?: string): HealthCheck {
    const entry = this.entry(id, account);
    for (const fixed of ["Type", "RequestInterval", "MeasureLatency"] as const)
      checkField(fixed, changes[fixed], changes[fixed] === undefined);
    if (version !== undefined && version !== entry.HealthCheckVersion)
      throw new AwsError("HealthCheckVersionMismatch", `The health check ${id} has another version.`, 409);
    entry.HealthCheckConfig = this.completed({ ...entry.HealthCheckConfig, ...changes }, entry.account);
    entry.HealthCheckVersion++;
    return this.get(id);
  }

  /** A record set that names the check does not stop this. A calculated check does. */
  delete(id: string, account?: string): void {
    const entry = this.entry(id, account);
    const parent = this.list().find((other) => other.HealthCheckConfig.ChildHealthChecks?.includes(id));
    if (parent) throw invalidInput(`Health check ${id} is still referenced from parent health check(s): ${parent.Id}`);
    entry.isDeleted = true;
  }

  private entry(id: string, account?: string): Entry {
    const entry = this.byId.get(id);
    if (!entry || !this.has(id, account)) throw noSuchHealthCheck(id);
    return entry;
  }

  private completed(given: HealthCheckConfig, account: string): HealthCheckConfig {
    checkElement("HealthCheckConfig", given, HEALTH_CHECK);
    const switches = { Inverted: false, Disabled: false };
    if (given.Type !== "CALCULATED") return { ...switches, ...probing(given) };
    const { ChildHealthChecks: children = [], HealthThreshold, IPAddress, Port } = given;
    checkField("HealthThreshold", HealthThreshold, HealthThreshold !== undefined);
    checkField("IPAddress", IPAddress, IPAddress === undefined);
    checkField("Port", Port, Port === undefined);
    const canBeChild = (id: string): boolean =>
      this.has(id, account) && this.entry(id).HealthCheckConfig.Type !== "CALCULATED";
    checkField("ChildHealthChecks", children, children.length <= MOST_CHILDREN && children.every(canBeChild));
    return { ...switches, ...given };
  }
}
