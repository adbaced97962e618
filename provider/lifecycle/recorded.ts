// The engine shows a provider only the resources that a step is about. Where a decision needs the others, the provider
// reads the stack's state. A run does that once at most, and seldom at all.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { AWS_RECORD_TYPE, type AwsRecord } from "../dns/aws-record";
import { placeOf, type AwsPlace } from "./aws-state";
import { resourceHash } from "./inputs";

export interface RecordedResource {
  readonly urn: string;
  readonly id?: string;
  readonly type?: string;
  readonly outputs?: object;
  /** It was only read, or is on its way out. */
  readonly external?: true;
  readonly delete?: true;
}

/** The resources of a stack, which is named as `<organization>/<project>/<stack>`. Undefined if they cannot be read. */
export type Recorded = (stack: string) => Promise<readonly RecordedResource[] | undefined>;

/** Without `--show-secrets`, an export decrypts nothing. */
export const exported: Recorded = (stack) =>
  promisify(execFile)("pulumi", ["stack", "export", "--non-interactive", `--stack=${stack}`], { maxBuffer: Infinity })
    .then(
      ({ stdout }) => (JSON.parse(stdout) as { deployment: { resources: RecordedResource[] } }).deployment.resources,
    )
    .catch(() => undefined);

/**
 * A program that no longer imports this package cannot say that an `aws.route53.Record` has taken a record back. That
 * resource is written before anything is deleted, so the stack's state says it instead.
 */
export function awsHoldings(resources: readonly RecordedResource[] = []): AwsPlace[] {
  return resources
    .filter((resource) => resource.type === AWS_RECORD_TYPE && !resource.external && !resource.delete)
    .map(({ outputs }) => placeOf(outputs as AwsRecord));
}

/** See `NameView.recorded`. A record's token is its id, unless the stack was renamed or the record came from AWS's provider. */
export function claimantsIn(resources: readonly RecordedResource[] | undefined): string[] | undefined {
  return resources?.flatMap(({ urn, id = [] }) => [resourceHash(urn), id].flat());
}
