/** Every Route 53 record type but SOA. */
export type RecordType =
  | "A"
  | "AAAA"
  | "CAA"
  | "CNAME"
  | "DS"
  | "HTTPS"
  | "MX"
  | "NAPTR"
  | "NS"
  | "PTR"
  | "SPF"
  | "SRV"
  | "SSHFP"
  | "SVCB"
  | "TLSA"
  | "TXT";

// prettier-ignore
export const RECORD_TYPES: readonly RecordType[] = [
  "A", "AAAA", "CAA", "CNAME", "DS", "HTTPS", "MX", "NAPTR", "NS", "PTR", "SPF", "SRV", "SSHFP", "SVCB", "TLSA", "TXT",
];

export function isRecordType(type: string): type is RecordType {
  return RECORD_TYPES.some((known) => known === type);
}

/** A, AAAA and CNAME all say where a host is, so one may take the place of another. Their family is called "A". */
export function familyOf(type: string): string {
  return type === "AAAA" || type === "CNAME" ? "A" : type;
}
