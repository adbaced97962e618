// Which cluster and which user a kubeconfig means, by kubectl's rules. The Kubernetes client library has other rules
// (the last file of a list wins, for one), and a wrong cluster is the worst mistake that discovery can make.
// Any of its text may be a credential, even a name or a path if a line has slipped, so no error repeats any.
import { readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { LineCounter, parseAllDocuments, visit, type Document } from "yaml";
import { quoted } from "../../base/errors";
import { at, isMap, listAt, textAt } from "../objects/manifest";
import { DiscoveryError } from "./errors";

export interface ClusterConnection {
  /** A path, the text of a kubeconfig, or its parsed form. Default: where kubectl looks. */
  readonly kubeconfig?: string | object;
  readonly context?: string;
  /** In place of the context's cluster. */
  readonly cluster?: string;
}

/** A kubeconfig's `cluster` or `user`, with its own keys. */
export type ConfigEntry = Readonly<Record<string, unknown>>;

/** All that it takes to reach a cluster, as plain data that means the same in any process. It holds credentials. */
export interface Access {
  /** With a scheme, and no final slash. */
  readonly server: string;
  readonly cluster: ConfigEntry;
  readonly user: ConfigEntry;
  /** For credential plugins and proxies. */
  readonly env: NodeJS.ProcessEnv;
}

interface Config {
  readonly content: unknown;
  /** What its paths are relative to. */
  readonly folder: string;
}

type Section = "cluster" | "user" | "context";

const PATH_KEYS = ["certificate-authority", "client-certificate", "client-key", "tokenFile", "token-file"];
const SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
const GIVE_ONE = "Set `discover.kubeconfig` to its path, its text or its object.";
const CHECK_BOTH = "Check `discover.kubeconfig` and `discover.context`.";

/** kubectl reads YAML 1.1, which has more ways to say true. */
export function flagAt(entry: unknown, key: string): boolean {
  return /^(true|yes|y|on)$/i.test(textAt(entry, key) ?? "");
}

/** The offset of an alias that names no anchor, or its own holder. An unquoted `*secret` is one. */
function brokenAlias(document: Document): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Alias(_, alias, holders) {
      const target = alias.resolve(document);
      if (target === undefined || holders.includes(target)) offset ??= alias.range?.[0];
    },
  });
  return offset;
}

/** A parser's message would quote the text, so only the line is told. */
function parsed(text: string, label: string): unknown {
  const lineCounter = new LineCounter();
  let offset: number | undefined;
  try {
    const [document] = parseAllDocuments(text, { merge: true, uniqueKeys: false, logLevel: "silent", lineCounter });
    offset = document && (document.errors[0]?.pos[0] ?? brokenAlias(document));
    const content: unknown = offset === undefined ? (document?.toJS() ?? {}) : undefined;
    if (isMap(content)) return content;
  } catch {
    // What the parser finds this late, such as a merge of a scalar, has no position.
  }
  const where = offset === undefined ? "" : ` at line ${lineCounter.linePos(offset).line}`;
  throw new DiscoveryError(`${label} is malformed${where}. It must be a map, in YAML or JSON, saved as UTF-8.`);
}

/** A path may be a pasted secret, so it is named only if it was looked for, and has turned out to be a file's. */
function fromFile(path: string, given: boolean): Config[] {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    const code = textAt(error, "code");
    if (code === "ENOENT" && !given) return [];
    throw new DiscoveryError(`The kubeconfig cannot be read (${code}). ${GIVE_ONE}`);
  }
  const label = given ? "The kubeconfig" : `The kubeconfig ${quoted(path)}`;
  return [{ content: parsed(text, label), folder: dirname(path) }];
}

function configsOf(kubeconfig: ClusterConnection["kubeconfig"], env: NodeJS.ProcessEnv): Config[] {
  if (typeof kubeconfig === "object") return [{ content: kubeconfig, folder: "." }];
  const home = env.HOME || homedir();
  if (kubeconfig === undefined) {
    const paths = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : [join(home, ".kube/config")];
    return paths.filter(Boolean).flatMap((path) => fromFile(path, false));
  }
  if (/^\s*\{|\n/.test(kubeconfig)) return [{ content: parsed(kubeconfig, "The kubeconfig"), folder: "." }];
  const path = kubeconfig.replace(/^~(?=[/\\])/, () => home);
  return fromFile(path, true);
}

function withAbsolutePaths(entry: unknown, folder: string): ConfigEntry {
  const result = isMap(entry) ? { ...entry } : {};
  for (const key of PATH_KEYS) {
    const path = textAt(entry, key);
    if (path !== undefined) result[key] = resolve(folder, path);
  }
  const command = textAt(entry, "exec", "command");
  if (command !== undefined && basename(command) !== command) {
    result.exec = { ...(result.exec as ConfigEntry), command: resolve(folder, command) };
  }
  return result;
}

/** The first file that has the name gives the whole entry. */
function find(configs: readonly Config[], section: Section, name: string | undefined): ConfigEntry | undefined {
  for (const { content, folder } of configs) {
    const [first, second] = listAt(content, `${section}s`).filter((item) => textAt(item, "name") === name);
    if (second !== undefined) {
      throw new DiscoveryError(`The kubeconfig has two ${section}s with the name that is in use. Remove one.`);
    }
    if (first !== undefined) return withAbsolutePaths(at(first, section), folder);
  }
  return undefined;
}

function inCluster(env: NodeJS.ProcessEnv): Access | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (!host || !port) return undefined;
  return {
    server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    cluster: { "certificate-authority": `${SERVICE_ACCOUNT}/ca.crt` },
    user: { tokenFile: `${SERVICE_ACCOUNT}/token` },
    env,
  };
}

function urlOf(server: string): string {
  const url = server.includes("://") ? server : `http://${server}`;
  if (URL.canParse(url) && /^https?:/i.test(url)) return new URL(url).href.replace(/\/*([?#].*)?$/, "");
  throw new DiscoveryError("The kubeconfig's server is not a URL. Write it as https://host:port.");
}

/** With no cluster named anywhere, kubectl would try localhost:8080. Here that is an error. */
export function accessOf(connection: ClusterConnection, env: NodeJS.ProcessEnv = { ...process.env }): Access {
  const { kubeconfig, context } = connection;
  const configs = configsOf(kubeconfig, env);
  const name = context ?? configs.map(({ content }) => textAt(content, "current-context")).find(Boolean);
  if (name === undefined && connection.cluster === undefined) {
    const pod = kubeconfig === undefined ? inCluster(env) : undefined;
    if (pod) return pod;
    throw new DiscoveryError(`No kubeconfig names a current cluster. ${CHECK_BOTH}`);
  }
  const which = context === undefined ? "that `current-context` names" : quoted(context);
  const chosen = name === undefined ? {} : find(configs, "context", name);
  if (chosen === undefined)
    throw new DiscoveryError(
      `The kubeconfig has no context ${which}. ${CHECK_BOTH} \`kubectl config get-contexts\` lists the contexts.`,
    );
  const cluster = find(configs, "cluster", connection.cluster ?? textAt(chosen, "cluster"));
  const server = textAt(cluster, "server");
  if (cluster === undefined || server === undefined) {
    const whose = connection.cluster ? "the Kubernetes provider's `cluster`" : `the context ${which}`;
    throw new DiscoveryError(`The kubeconfig has no server for ${whose}. ${CHECK_BOTH}`);
  }
  return { server: urlOf(server), cluster, user: find(configs, "user", textAt(chosen, "user")) ?? {}, env };
}

/** A certificate, key or token that an entry holds under `<key>-data`, or names the file of under `key`. */
export function contentOf(entry: ConfigEntry, key: string): string | undefined {
  const data = textAt(entry, `${key}-data`);
  if (data !== undefined) return Buffer.from(data, "base64").toString();
  const path = textAt(entry, key);
  try {
    return path && readFileSync(path, "utf8");
  } catch (error) {
    throw new DiscoveryError(`The kubeconfig's ${key} cannot be read (${textAt(error, "code")}). Correct the path.`);
  }
}
