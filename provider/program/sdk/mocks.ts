// Under `pulumi.runtime.setMocks` no provider runs. So that a unit test still meets a bad record, each one goes through
// the provider's own check here, with no account to ask.
import type * as pulumi from "@pulumi/pulumi";
import { MockMonitor } from "@pulumi/pulumi/runtime/mocks";
import { UserError } from "../../base/errors";
import { selectorOf } from "../../dns/zone";
import { Checker } from "../../lifecycle/check";
import { isPending, type Inputs, type Props } from "../../lifecycle/inputs";
import { Program } from "../../lifecycle/program";
import { RECORD_TYPE } from "../../lifecycle/state";
import { ZoneHints } from "../../lifecycle/zone-hints";
import { isMocked } from "./internals";
import { propertiesOf, type Request } from "./monitor";
import { programError } from "./program-error";

/** In a unit test, a component has only the objects that were passed. */
export function mayReadCluster(): boolean {
  return !isMocked();
}

/** The outputs that a record would have. Records are checked one by one, since a file's tests share their mocks. */
async function outputsOf(props: Props): Promise<object> {
  const hints = new ZoneHints({ get: () => Promise.reject(new UserError("Mocks have no account.")) });
  const checked = await new Checker(hints, new Program(hints)).check({}, props);
  if (checked.failures.length > 0) throw programError(checked.failures.map(({ reason }) => reason).join("\n"));
  const inputs = checked.inputs as unknown as Inputs;
  if (inputs.__keep) return {};
  const withdraws = inputs.targets?.length === 0 && inputs.whenEmpty === "withdraw";
  const status = isPending(inputs) ? "pending" : withdraws ? "withdrawn" : "published";
  return { fqdn: inputs.name, zoneId: selectorOf(inputs.zone).id, status };
}

const { registerResource } = MockMonitor.prototype;
MockMonitor.prototype.registerResource = function (request: Request, callback) {
  if (request.getType() !== RECORD_TYPE) return registerResource.call(this, request, callback);
  const newResource: pulumi.runtime.Mocks["newResource"] = async (args) => {
    const outputs = await outputsOf(propertiesOf(request) as Props);
    const { id, state } = await this.mocks.newResource(args);
    return { id, state: { ...outputs, ...state } };
  };
  return registerResource.call(
    Object.create(this, { mocks: { value: { newResource } } }) as MockMonitor,
    request,
    callback,
  );
};
