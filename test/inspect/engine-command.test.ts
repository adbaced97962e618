import { expect, test } from "vitest";
import { commandIn } from "../../provider/inspect/engine-command";

const [UP, ONWARD, DESTROY] = [
  { isDestroy: false, continuesOnError: false },
  { isDestroy: false, continuesOnError: true },
  { isDestroy: true, continuesOnError: false },
];

test.each([
  ["pulumi up --yes", {}, UP],
  ["pulumi --stack destroy update -m down", {}, UP],
  ["pulumi -C infra dn", {}, DESTROY],
  ["pulumi up --continue-on-error", {}, ONWARD],
  ["pulumi up --continue-on-error=true", {}, ONWARD],
  ["pulumi up", { PULUMI_CONTINUE_ON_ERROR: "1" }, ONWARD],
  ["pulumi up", { PULUMI_OPTION_CONTINUE_ON_ERROR: "true" }, ONWARD],
  ["pulumi up --continue-on-error=false", { PULUMI_CONTINUE_ON_ERROR: "1" }, UP],
  ["/bin/sh /usr/bin/pulumi-resource-pulumi-nodejs 127.0.0.1:4000", {}, undefined],
])("the command line %s with %j", (line, env, command) => {
  expect(commandIn(line.split(" "), env)).toEqual(command);
});
