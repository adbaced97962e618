import * as pulumi from "@pulumi/pulumi";
import { quoted } from "../../base/errors";
import { containsUnknown, UNKNOWN } from "../../dns/unknown";
import { childName } from "../../kubernetes/guard/child-name";
import { absent } from "../../kubernetes/guard/deletions";
import { childRecord, keepChild, warnIncomplete, type Parent } from "../component/children";
import { DnsComponent } from "../component/dns-component";
import { hostnamesOutput, memoryOutput, pastOf, type Published } from "../component/memory";
import { hasSkippedUpstream } from "../component/upstream";
import type { DnsRecord } from "../record/dns-record";
import { isMocked, peek } from "../sdk/internals";
import { faultsError } from "../sdk/program-error";
import type { CertificateDnsArgs, ValidationOption } from "./args";

type Options = readonly ValidationOption[] | undefined;

/** A domain and its wildcard are validated by the same record. */
const baseOf = (domain: string): string => domain.toLowerCase().replace(/^\*\.|\.$/g, "");

function optionFor(domain: string, options: Options): ValidationOption | undefined {
  // Pulumi's mocks give a certificate only its inputs.
  if (!options && isMocked()) {
    return {
      domainName: domain,
      resourceRecordName: `_mock.${domain}`,
      resourceRecordValue: "_mock.acm-validations.aws",
    };
  }
  return options?.find(({ domainName, resourceRecordName }) => resourceRecordName && baseOf(domainName) === domain);
}

/** The records are named from the certificate's domains, which a first preview knows. */
async function publish(parent: Parent<CertificateDnsArgs>): Promise<Published> {
  const { component, name } = parent;
  const { certificate, zone = { private: false }, ...common } = parent.args;
  const fault = (reason: string): Error =>
    faultsError(`CertificateDns ${quoted(name)}`, [{ property: "certificate", reason }]);
  if (!("domainValidationOptions" in Object(certificate))) throw fault("Give an `aws.acm.Certificate` itself.");
  const { domainName, subjectAlternativeNames, domainValidationOptions } = certificate;
  const { value, secret } = await peek([domainName, subjectAlternativeNames]);
  const [first = UNKNOWN, others] = value as unknown[];
  const given = [first, others ?? []].flat();
  const domains = [...new Set(given.filter((domain) => typeof domain === "string").map(baseOf))].sort();

  const past = await pastOf(component, name);
  const { salt } = past;
  const wanted = domains.map((domain) => {
    const option = pulumi.output(domainValidationOptions as pulumi.Input<Options>).apply((options) => {
      const found = optionFor(domain, options);
      // Some SDKs give the outputs of a resource that has failed as undefined.
      if (found || !options) return found ?? (pulumi.unknown as unknown as ValidationOption);
      throw fault(`ACM names no record for ${secret ? "a domain" : domain}. Set \`validationMethod: "DNS"\`.`);
    });
    const hidden = secret ? pulumi.secret(option) : option;
    const child = childName("", { hostname: domain, private: false, secret, salt }).slice(1);
    const content = { name: hidden.resourceRecordName, type: "CNAME", values: [hidden.resourceRecordValue] };
    return { record: childRecord(parent, child, { ...common, zone, ...content, shared: true }), remembered: { child } };
  });

  const remembered = wanted.map((one) => one.remembered);
  const incomplete = containsUnknown(given) || (await hasSkippedUpstream(past, remembered, { certificate }, []));
  if (incomplete) warnIncomplete(parent, "Some domains of its certificate are not known yet");
  const kept = incomplete ? absent(past.memory?.records ?? [], remembered) : [];
  const records = wanted.map(({ record }) => record);
  return {
    records: [...records, ...kept.map((one) => keepChild(parent, one))],
    names: incomplete ? hostnamesOutput(undefined, secret) : pulumi.all(records.map(({ fqdn }) => fqdn)),
    memory: memoryOutput({ records: [...remembered, ...kept], salt }),
  };
}

/**
 * The records that validate an ACM certificate. Certificates and stacks that need the same record share it, and it
 * stays until the last of them goes.
 *
 * ```ts
 * const dns = new CertificateDns("shop", { certificate });
 * new aws.acm.CertificateValidation("shop", { certificateArn: certificate.arn, validationRecordFqdns: dns.fqdns });
 * ```
 */
export class CertificateDns extends DnsComponent {
  /** The names of the records, once they are published. */
  readonly fqdns: pulumi.Output<string[]>;
  /** Its records: one for a domain and its wildcard. */
  readonly records: pulumi.Output<DnsRecord[]>;

  constructor(name: string, args: CertificateDnsArgs, opts: pulumi.ComponentResourceOptions = {}) {
    super("CertificateDns", name, opts);
    const part = this.outputsOf(publish({ component: this, name, args: { ...args }, opts }));
    this.fqdns = part(({ names }) => names);
    this.records = part(({ records }) => records);
    this.registerOutputs({ __memory: part(({ memory }) => memory) });
  }
}
