import { createHash, createHmac } from "node:crypto";

interface ChildIdentity {
  readonly hostname: string;
  readonly private: boolean;
  readonly type?: string;
  readonly setIdentifier?: string;
  /** Whether the hostname or the set identifier must stay out of the name, which is never encrypted. */
  readonly secret?: boolean;
  /** The component's, which state keeps only as a secret. Versions 0.1 and 0.2 had none, and let a guess be checked. */
  readonly salt?: string;
}

function percentEncoded(text: string): string {
  return text.replace(/[^\w.-]+/g, (run) => Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "%$&"));
}

/**
 * Such as `edge/www.example.com/public` or `edge/example.com/private/type=TXT/set=blue`. No part after the component's
 * name holds a slash, so two records never get one name. These names are in users' state: never change them.
 */
export function childName(component: string, identity: ChildIdentity): string {
  const { hostname, type, setIdentifier, secret, salt } = identity;
  const set = setIdentifier === undefined ? "" : `/set=${percentEncoded(setIdentifier)}`;
  const place = `${identity.private ? "private" : "public"}${type === undefined ? "" : `/type=${type}`}`;
  if (!secret) return `${component}/${hostname}/${place}${set}`;
  const hash = salt === undefined ? createHash("sha256") : createHmac("sha256", salt);
  const digest = hash.update(`${hostname}${set}`).digest("hex").slice(0, 16);
  return `${component}/secret=${digest}/${place}`;
}
