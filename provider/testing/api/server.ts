// The life of a request: read it, identify the caller, apply faults and limits, run the action, tell the listeners.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { AwsError } from "../aws-error";
import { CHANGE } from "../schema";
import type { EmulatorState } from "../state";
import type { Change, LoggedRequest } from "../types";
import type { Call } from "./call";
import { HEALTH_CHECK_ACTIONS } from "./health-check-actions";
import { identify, STS_ACTIONS } from "./sts-actions";
import { type Element, nodesAt, parseXml, read, renderXml } from "./xml";
import { ZONE_ACTIONS, zoneArn } from "./zone-actions";

const SERVICES = {
  route53: {
    namespace: "https://route53.amazonaws.com/doc/2013-04-01/",
    actions: new Map(Object.entries({ ...ZONE_ACTIONS, ...HEALTH_CHECK_ACTIONS })),
  },
  sts: { namespace: "https://sts.amazonaws.com/doc/2011-06-15/", actions: new Map(Object.entries(STS_ACTIONS)) },
};

export const ACTIONS: readonly string[] = Object.values(SERVICES).flatMap(({ actions }) => [...actions.keys()]);

const ROUTES: Readonly<Record<string, string>> = {
  "POST hostedzone/{id}/rrset": "ChangeResourceRecordSets",
  "GET hostedzone/{id}/rrset": "ListResourceRecordSets",
  "GET change/{id}": "GetChange",
  "GET hostedzone/{id}": "GetHostedZone",
  "DELETE hostedzone/{id}": "DeleteHostedZone",
  "POST hostedzone": "CreateHostedZone",
  "GET hostedzone": "ListHostedZones",
  "GET hostedzonesbyname": "ListHostedZonesByName",
  "GET tags/hostedzone/{id}": "ListTagsForResource",
  "POST tags/hostedzone/{id}": "ChangeTagsForResource",
  "POST tags/hostedzone": "ListTagsForResources",
  "POST healthcheck": "CreateHealthCheck",
  "GET healthcheck": "ListHealthChecks",
  "GET healthcheck/{id}": "GetHealthCheck",
  "POST healthcheck/{id}": "UpdateHealthCheck",
  "DELETE healthcheck/{id}": "DeleteHealthCheck",
  "GET healthcheck/{id}/status": "GetHealthCheckStatus",
};
const ID = /(?<=(?:hostedzone|change|healthcheck)\/)[^/]+/;

interface Reply {
  readonly status: number;
  readonly headers: Record<string, string>;
  readonly body: string;
}

/** Puts what the request asks for in its log entry, before a fault or a limit can stop it. */
function describeCall({ id, parameters, body, log }: Call): void {
  if (id !== "" && !/^GetChange$|HealthCheck/.test(log.action)) log.zoneId = id;
  if (log.action === "ChangeResourceRecordSets") {
    const invalid = (name: string): string =>
      `Invalid XML ; Invalid content was found starting with element '${name}'.`;
    log.changes = nodesAt(body, "ChangeBatch", "Changes", "Change").map(
      (node) => read(node, CHANGE, invalid) as Change,
    );
  }
  if (log.action === "AssumeRole") {
    log.roleArn = parameters.RoleArn;
    log.externalId = parameters.ExternalId;
    log.sessionName = parameters.RoleSessionName;
  }
}

async function respond(
  state: EmulatorState,
  { method, url = "", headers }: IncomingMessage,
  sent: string,
  time: number,
): Promise<Reply | "hang" | "drop"> {
  const [path = "", query] = url.split(/\?(.*)/s);
  const service = path === "/" ? "sts" : "route53";
  const { namespace, actions } = SERVICES[service];
  const parameters = Object.fromEntries(new URLSearchParams(service === "sts" ? sent || query : query));
  // Some clients end a path with a slash.
  const resource = /^\/2013-04-01\/(.*?)\/?$/.exec(path)?.[1] ?? "";
  const named = service === "sts" ? parameters.Action : ROUTES[`${method} ${resource.replace(ID, "{id}")}`];
  const action = named ?? `${method} ${path}`;
  const accessKeyId = /Credential=([^/]+)\//.exec(headers.authorization ?? "")?.[1] ?? "";
  const log: LoggedRequest = { action, status: 0, accessKeyId, time };
  state.requests.push(log);

  const RequestId = randomUUID();
  const reply = (root: string, content: Element, more?: object): Reply => ({
    status: log.status,
    headers: { "content-type": "text/xml", "x-amzn-requestid": RequestId, ...more },
    body: renderXml(root, namespace, content),
  });

  try {
    const handle = actions.get(action);
    if (!handle) throw new AwsError("InvalidAction", `The Route 53 emulator does not implement ${action}.`);
    const caller = identify(state, accessKeyId, headers["x-amz-security-token"]);
    const body = service === "route53" && method === "POST" ? parseXml(sent, `${action}Request`) : undefined;
    const call: Call = { state, caller, id: ID.exec(resource)?.[0] ?? "", parameters, body, log };
    describeCall(call);
    const arn = log.zoneId === undefined ? (log.roleArn ?? "*") : zoneArn(log.zoneId);
    if (state.faults.stop(log, service, caller.arn, arn)) return "hang";
    if (service === "route53" && state.settings.rateLimits) state.rateLimits.charge(caller.account, log);
    const content = handle(call);

    log.status = call.created ? 201 : 200;
    const isLost = state.faults.losesReply(log, service);
    if (log.changes) await state.announce({ zoneId: call.id, changes: log.changes, byHand: false });
    const location = `http://${headers.host}/2013-04-01/${resource}/${call.created}`;
    return isLost ? "drop" : reply(`${action}Response`, content, call.created ? { location } : undefined);
  } catch (thrown) {
    const error = thrown instanceof AwsError ? thrown : new AwsError("InternalFailure", String(thrown), 500);
    log.status = error.status;
    log.error = error.name;
    const Type = error.status < 500 ? "Sender" : "Receiver";
    return reply("ErrorResponse", { Error: { Type, Code: error.name, Message: error.message }, RequestId });
  }
}

export async function serve(state: EmulatorState, port: number): Promise<Server> {
  async function travel(ms: number): Promise<void> {
    // Unreferenced, so that a request under way does not keep the process alive after `close()`.
    if (ms > 0) await sleep(ms, undefined, { ref: false });
  }

  async function exchange(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const time = Date.now();
    const oneWayMs = state.settings.latencyMs / 2;
    const body = await text(message);
    await travel(oneWayMs);
    if (!server.listening) return;
    const reply = await respond(state, message, body, time);
    await travel(oneWayMs);
    if (reply === "drop") response.destroy();
    else if (reply !== "hang") response.writeHead(reply.status, reply.headers).end(reply.body);
  }

  // With no idle timeout, a connection drops only when a test asks for it.
  const server = createServer({ keepAliveTimeout: 0 }, (message, response) => {
    // It fails only if the client went away in mid-request.
    exchange(message, response).catch(() => response.destroy());
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}
