// Where each AWS service is, and how to get there. Each setting comes from the stack, the environment or the
// profile, in that order.
import { Route53Client, type Route53ClientConfig } from "@aws-sdk/client-route-53";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { messageOf, UserError } from "../base/errors";
import type { Connection } from "./connection";
import type { Profile } from "./profile";
import type { StackSettings } from "./stack-settings";

type Transport = Route53ClientConfig["requestHandler"];

/** The part of an SDK client's configuration that is not about credentials. */
export type ServiceConfig = Pick<
  Route53ClientConfig,
  "useFipsEndpoint" | "useDualstackEndpoint" | "ignoreConfiguredEndpointUrls" | "requestHandler"
> & { readonly region?: string; readonly endpoint?: string };

export type Services = Readonly<Record<"route53" | "sts" | "sso", ServiceConfig>>;

export const isTrue = (text = ""): boolean => /^(true|t|1)$/i.test(text);

async function caBundle(path: string): Promise<string> {
  const fix = "Correct aws:customCaBundle, AWS_CA_BUNDLE or the profile's ca_bundle.";
  const text = await readFile(path.replace(/^~(?=\/)/, homedir()), "utf8").catch((error: unknown) => {
    throw new UserError(`The CA bundle cannot be read: ${messageOf(error)}. ${fix}`);
  });
  if (text.includes("-----BEGIN CERTIFICATE-----")) return text;
  throw new UserError(`The CA bundle ${path} holds no certificate in PEM format. ${fix}`);
}

async function transportOf(settings: StackSettings, { section }: Profile, deadlineMs: number): Promise<Transport> {
  const requestTimeout = Math.min(30_000, deadlineMs / 2);
  const limits = { requestTimeout, throwOnRequestTimeout: true, connectionTimeout: Math.min(10_000, requestTimeout) };
  const bundle = settings.orVariable("customCaBundle") ?? section?.ca_bundle;
  const ca = bundle && (await caBundle(bundle));
  const proxies = {
    http: settings.orVariable("httpProxy"),
    https: settings.orVariable("httpsProxy") ?? settings.get("httpProxy"),
    except: settings.orVariable("noProxy"),
  };
  if (!proxies.http && !proxies.https) return { ...limits, httpsAgent: { ca } };
  const { ProxyAgent } = await import("./proxy-agent.js");
  const agent = new ProxyAgent(proxies, ca);
  return { ...limits, httpAgent: agent, httpsAgent: agent };
}

async function regionOf(connection: Connection, { name, section }: Profile): Promise<string> {
  const region = connection.region || process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || section?.region;
  return region ?? new Route53Client({ profile: name }).config.region().catch(() => "us-east-1");
}

/** The one region of the partition that Route 53's requests are signed for. The SDK knows it only for AWS's own hosts. */
function signingRegion(region: string): string {
  const { properties } = new Route53Client({ region }).config.endpointProvider({ Region: region });
  return (properties?.authSchemes?.[0]?.signingRegion as string | undefined) ?? region;
}

/** `id` is the service's name in the files, such as `route_53`. The SDK would look in the default profile only. */
function configuredEndpoint(id: string, { section, all }: Profile): string | undefined {
  const { env } = process;
  if (isTrue(env.AWS_IGNORE_CONFIGURED_ENDPOINT_URLS || section?.ignore_configured_endpoint_urls)) return undefined;
  const inProfile = all[`services.${section?.services}`]?.[`${id}.endpoint_url`] ?? section?.endpoint_url;
  return env[`AWS_ENDPOINT_URL_${id.toUpperCase()}`] || env.AWS_ENDPOINT_URL || inProfile;
}

export async function servicesOf(
  connection: Connection,
  settings: StackSettings,
  profile: Profile,
  deadlineMs: number,
): Promise<Services> {
  const region = await regionOf(connection, profile);
  const requestHandler = await transportOf(settings, profile, deadlineMs);
  const fips = isTrue(settings.orVariable("useFipsEndpoint") ?? profile.section?.use_fips_endpoint);
  const dualStack = isTrue(settings.orVariable("useDualstackEndpoint") ?? profile.section?.use_dualstack_endpoint);

  function at(id: string, stated: string | undefined): ServiceConfig {
    const endpoint = stated || configuredEndpoint(id, profile);
    const variants = { useFipsEndpoint: fips && !endpoint, useDualstackEndpoint: dualStack && !endpoint };
    return { ...variants, endpoint, ignoreConfiguredEndpointUrls: true, requestHandler };
  }

  const sso = settings.endpoint("sso");
  return {
    route53: { ...at("route_53", connection.endpoint), region: signingRegion(region) },
    sts: { ...at("sts", connection.stsEndpoint), region: settings.get("stsRegion") ?? region },
    // Its region is the profile's `sso_region`. It serves the renewal of tokens too, which has variables of its own.
    sso: { ...at("sso", sso), endpoint: sso, ignoreConfiguredEndpointUrls: undefined },
  };
}
