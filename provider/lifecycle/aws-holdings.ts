// A program that no longer imports this package cannot say that an `aws.route53.Record` has taken a record back. That
// resource is written before anything is deleted, so the stack's state says it instead.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { AWS_RECORD_TYPE, type AwsRecord } from "../dns/aws-record";
import { placeOf, type AwsPlace } from "./aws-state";

interface Exported {
  readonly type: string;
  readonly outputs: AwsRecord;
  /** It was only read, or is on its way out. */
  readonly external?: true;
  readonly delete?: true;
}

/** The records that the AWS provider holds in a stack, which is named as `<organization>/<project>/<stack>`. */
export type AwsHoldings = (stack: string) => Promise<AwsPlace[]>;

/** Without `--show-secrets`, an export decrypts nothing. One that fails names no record, so a destroy never needs it. */
export const exportedHoldings: AwsHoldings = async (stack) => {
  const args = ["stack", "export", "--non-interactive", `--stack=${stack}`];
  const resources = await promisify(execFile)("pulumi", args, { maxBuffer: Infinity })
    .then(({ stdout }) => (JSON.parse(stdout) as { deployment: { resources: Exported[] } }).deployment.resources)
    .catch(() => []);
  return resources
    .filter((resource) => resource.type === AWS_RECORD_TYPE && !resource.external && !resource.delete)
    .map(({ outputs }) => placeOf(outputs));
};
