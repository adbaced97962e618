import type * as pulumi from "@pulumi/pulumi";
import type { CommonArgs, ZoneInput } from "../record/common-args";

/** The record that ACM asks for, to validate one domain. */
export interface ValidationOption {
  /** The domain, which may be a wildcard. */
  readonly domainName: string;
  /** The name of its CNAME. */
  readonly resourceRecordName: string;
  /** The target of its CNAME. */
  readonly resourceRecordValue: string;
}

/** The shape of an `aws.acm.Certificate`. */
export interface CertificateResource {
  /** The certificate's first domain. */
  readonly domainName: pulumi.Input<string>;
  /** Its other domains. */
  readonly subjectAlternativeNames?: pulumi.Input<readonly string[] | undefined>;
  /** The records that ACM asks for. */
  readonly domainValidationOptions: pulumi.Input<readonly ValidationOption[]>;
}

/** The arguments of `CertificateDns`. */
export interface CertificateDnsArgs extends CommonArgs {
  /** An `aws.acm.Certificate` with `validationMethod: "DNS"`. */
  readonly certificate: CertificateResource;
  /** The zone of all the records. Default: for each, the closest public zone of the account. */
  readonly zone?: ZoneInput;
}
