// An `aws.route53.Record` that writes over one of our records, or imports it, takes it back. Our delete comes later in
// that run, and must leave the record. The provider sees no resource of another, so the program tells it.
import { AWS_RECORD_TYPE } from "../../dns/aws-record";
import { placeOf } from "../../lifecycle/aws-state";
import { resourceHash } from "../../lifecycle/inputs";
import { isMocked } from "../sdk/internals";
import { onRegistered } from "../sdk/monitor";
import { tellSteadily } from "./undeployed";

onRegistered(({ kind, type, urn, imports, inputs, outputs }) => {
  if (type !== AWS_RECORD_TYPE || kind !== "custom" || isMocked()) return;
  if (!(imports || inputs().allowOverwrite) || outputs().fqdn === undefined) return;
  tellSteadily(`aws-record-${resourceHash(urn)}`, { awsRecord: placeOf(outputs()) });
});
