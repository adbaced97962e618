// One run of a `CertificateDns`. Its records are named from the certificate's domains, which a first preview knows.
import * as pulumi from "@pulumi/pulumi";
import { quoted } from "../../base/errors";
import { containsUnknown, UNKNOWN } from "../../dns/unknown";
import { childName } from "../../kubernetes/guard/child-name";
import { absent } from "../../kubernetes/guard/deletions";
import { childOptions, keepChild } from "../component/children";
import { warnIncomplete } from "../component/incomplete";
import { hostnamesOutput, memoryOutput, pastOf } from "../component/memory";
import { hasSkippedUpstream } from "../component/upstream";
import { DnsRecord } from "../record/dns-record";
import { isMocked, peek } from "../sdk/internals";
import { faultsError } from "../sdk/program-error";
import type { CertificateDnsArgs, CertificateResource, ValidationOption } from "./args";

export interface Published {
  readonly records: DnsRecord[];
  readonly fqdns: pulumi.Output<string[]>;
  readonly memory: unknown;
}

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

export async function publish(
  component: pulumi.Resource,
  name: string,
  { certificate, zone = { private: false }, ...common }: CertificateDnsArgs,
  opts: pulumi.ComponentResourceOptions,
): Promise<Published> {
  const fault = (reason: string): Error =>
    faultsError(`CertificateDns ${quoted(name)}`, [{ property: "certificate", reason }]);
  if (!("domainValidationOptions" in Object(certificate))) throw fault("Give an `aws.acm.Certificate` itself.");
  const { domainName, subjectAlternativeNames, domainValidationOptions }: CertificateResource = certificate;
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
    const fullName = childName(name, { hostname: domain, private: false, secret, salt });
    const record = new DnsRecord(
      fullName,
      {
        ...common,
        zone,
        name: hidden.resourceRecordName,
        type: "CNAME",
        values: [hidden.resourceRecordValue],
        shared: true,
      },
      childOptions(component, opts),
    );
    return { record, remembered: { child: fullName.slice(name.length + 1) } };
  });

  const remembered = wanted.map((one) => one.remembered);
  const incomplete = containsUnknown(given) || (await hasSkippedUpstream(past, remembered, { certificate }, []));
  if (incomplete) warnIncomplete(component, "Some domains of its certificate are not known yet");
  const kept = incomplete ? absent(past.memory?.records ?? [], remembered) : [];
  const records = wanted.map(({ record }) => record);
  return {
    records: [...records, ...kept.map((one) => keepChild(name, one, childOptions(component, opts)))],
    fqdns: incomplete ? hostnamesOutput(undefined, secret) : pulumi.all(records.map(({ fqdn }) => fqdn)),
    memory: memoryOutput({ records: [...remembered, ...kept], salt }),
  };
}
