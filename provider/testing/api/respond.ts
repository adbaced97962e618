// The life of a request: read it, identify the caller, apply faults and limits, run the action, tell the listeners.
import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { AwsError } from "../aws-error";
import { faultError, STOPPING_KINDS } from "../faults";
import type { EmulatorState } from "../state";
import type { LoggedRequest } from "../types";
import { type Handled, type Call, parameter, zoneArn } from "./call";
import { readChanges } from "./record-set-xml";
import { type Route, route53Route, stsRoute } from "./routes";
import { identify } from "./sts-actions";
import { child, type Element, parseXml, renderXml } from "./xml";

const NAMESPACES = {
  route53: "https://route53.amazonaws.com/doc/2013-04-01/",
  sts: "https://sts.amazonaws.com/doc/2011-06-15/",
};

interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

type Delivery = Reply | "hang" | "drop";

/** Puts what the request asks for in its log entry, before a fault or a limit can stop it. */
function describeCall(call: Call): void {
  const { log } = call;
  if (call.id !== "" && !/^GetChange$|HealthCheck/.test(log.action)) log.zoneId = call.id;
  if (log.action === "ChangeResourceRecordSets") log.changes = readChanges(child(call.body, "ChangeBatch"));
  if (log.action === "AssumeRole") {
    log.roleArn = parameter(call, "RoleArn");
    log.externalId = parameter(call, "ExternalId");
    log.sessionName = parameter(call, "RoleSessionName");
  }
}

function run(route: Route, call: Call): Handled | "hang" {
  const { state, caller, log } = call;
  describeCall(call);
  const fault = state.faults.hit(STOPPING_KINDS, log, route.service);
  if (fault) {
    const resource = log.zoneId === undefined ? (log.roleArn ?? "*") : zoneArn(log.zoneId);
    const error = faultError(fault, caller.arn, `${route.service}:${route.action}`, resource);
    if (error) throw error;
    return "hang";
  }
  if (route.service === "route53" && state.settings.rateLimits) state.rateLimits.charge(caller.account, log);
  return route.handle(call);
}

function reply(status: number, root: string, service: Route["service"], content: Element): Reply {
  const requestId = randomUUID();
  return {
    status,
    headers: { "content-type": "text/xml", "x-amzn-requestid": requestId },
    body: renderXml(root, NAMESPACES[service], status < 400 ? content : { ...content, RequestId: requestId }),
  };
}

function errorReply(thrown: unknown, service: Route["service"], log: LoggedRequest): Reply {
  const error = thrown instanceof AwsError ? thrown : new AwsError("InternalFailure", String(thrown), 500);
  log.status = error.status;
  log.error = error.name;
  const Type = error.status < 500 ? "Sender" : "Receiver";
  return reply(error.status, "ErrorResponse", service, { Error: { Type, Code: error.name, Message: error.message } });
}

export async function respond(
  state: EmulatorState,
  message: IncomingMessage,
  body: string,
  time: number,
): Promise<Delivery> {
  const { method = "", headers } = message;
  const [path = "", query] = (message.url ?? "").split(/\?(.*)/s);
  const service = path === "/" ? "sts" : "route53";
  const parameters = new URLSearchParams(service === "sts" ? body || query : query);
  const route = service === "sts" ? stsRoute(parameters.get("Action") ?? "") : route53Route(method, path);
  const action = route?.action ?? parameters.get("Action") ?? `${method} ${path}`;
  const accessKeyId = /Credential=([^/]+)\//.exec(headers.authorization ?? "")?.[1] ?? "";
  const log: LoggedRequest = { action, status: 0, accessKeyId, time };
  state.requests.push(log);

  try {
    if (!route) throw new AwsError("InvalidAction", `The Route 53 emulator does not implement ${action}.`);
    const caller = identify(state, accessKeyId, headers["x-amz-security-token"]);
    const xml = service === "route53" && method === "POST" ? parseXml(body, `${action}Request`) : undefined;
    const answer = run(route, { state, caller, id: route.id, parameters, body: xml, log });
    if (answer === "hang") return answer;

    log.status = answer.location === undefined ? 200 : 201;
    const lost = state.faults.hit(["lost-reply"], log, service);
    if (answer.commit) await state.announce(answer.commit);
    if (lost) return "drop";
    const success = reply(log.status, `${action}Response`, service, answer.content);
    if (answer.location !== undefined) success.headers.location = `http://${headers.host}${answer.location}`;
    return success;
  } catch (error) {
    return errorReply(error, service, log);
  }
}
