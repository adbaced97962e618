// IngressRoute, IngressRouteTCP and IngressRouteUDP. They have no status, and so no address of their own.
import { quoted } from "../../base/errors";
import { isKnown, UNKNOWN, type Written } from "../../dns/unknown";
import { listAt, writtenIn } from "../objects/manifest";
import { addressless, annotatedNames, plainReader, qualified } from "./common";
import type { Kind, Reading } from "./descriptor";

/** A string in either sort of quotes, a word, or any other character. */
const TOKEN = /`[^`]*`|"(?:[^"\\]|\\.)*"|\w+|\S/g;
const HOST_MATCHER = /^host(header|sni)?$/i;

/** The arguments of a rule's host matchers, less the negated ones. Undefined if the rule is malformed. */
function matchedHosts(rule: string): string[] | undefined {
  const hosts: string[] = [];
  const brackets: { readonly negated: boolean; readonly matcher: string }[] = [];
  let [negated, matcher] = [false, ""];
  for (const [token] of rule.matchAll(TOKEN)) {
    const around = brackets.at(-1);
    if (token === "!") negated = !negated;
    else if (token === "(") {
      brackets.push({ negated: negated !== (around?.negated ?? false), matcher });
      [negated, matcher] = [false, ""];
    } else if (token === ")") {
      if (brackets.pop() === undefined) return undefined;
    } else if (/^[`"]./s.test(token)) {
      if (around && !around.negated && HOST_MATCHER.test(around.matcher)) hosts.push(token.slice(1, -1));
    } else if (/^\w/.test(token) && matcher === "") matcher = token;
    else if (!"&|,".includes(token)) return undefined;
  }
  return brackets.length === 0 && matcher === "" ? hosts : undefined;
}

function ruleHosts({ object, annotations, warn }: Reading): Written[] {
  const rules = writtenIn(listAt(object.manifest, "spec", "routes"), "match");
  const hosts = rules.flatMap((rule): Written[] => {
    if (rule === UNKNOWN) return [rule];
    const found = matchedHosts(rule);
    if (found === undefined) {
      const reason = "A `match` is malformed, so its names cannot be told. Check its brackets and backticks.";
      warn({ kind: "unnamed", reason, detail: `Found ${quoted(rule)}.` });
    }
    return found ?? [];
  });
  if (hosts.length === 0 && rules.filter(isKnown).some((rule) => /\bhost(sni)?regexp\b/i.test(rule))) {
    const reason = "A regular expression gives no hostname. State the names in a `hostname` annotation.";
    if (!annotatedNames(annotations).stated.length) warn({ kind: "ignored", reason, note: true });
  }
  // A DNS wildcard covers any number of labels, which Traefik writes with two asterisks.
  return hosts
    .filter((host) => host !== "*" && host !== "")
    .map((host) => (isKnown(host) ? host.replace(/^\*\*\./, "*.") : host));
}

export const TRAEFIK_ROUTES = ["traefik.io", "traefik.containo.us"].flatMap((group) =>
  ["IngressRoute", "IngressRouteTCP", "IngressRouteUDP"].map((name): Kind => ({
    ...qualified(name, group, "routes"),
    ...plainReader(ruleHosts, addressless),
  })),
);
