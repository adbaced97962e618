// The library does not load `@pulumi/aws`, so only the compiler can tell that the two still agree.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { checkout } from "../../scripts/toolchain";
import { scratchFolder } from "../support/cleanup";

const path = (file) => JSON.stringify(join(checkout, file));

const SOURCE = `
  import type * as pulumi from ${path("node_modules/@pulumi/pulumi")};
  import type * as aws from ${path("node_modules/@pulumi/aws/route53/record")};
  import type { route53 } from ${path("dist")};

  type Fields<T> = { [Key in keyof T]-?: Fields<NonNullable<T[Key]>> };
  type OursAlone = "adopt" | "aws" | "owner" | "waitForSync";
  type Outputs<T> = { [Key in Exclude<keyof aws.Record, keyof pulumi.CustomResource> & keyof T]: pulumi.Unwrap<T[Key]> };

  export const accepted = (args: aws.RecordArgs): route53.RecordArgs => args;
  export const noMore = (args: Omit<route53.RecordArgs, OursAlone>): aws.RecordArgs => args;
  export const sameFields = (ours: Fields<pulumi.Unwrap<Omit<route53.RecordArgs, OursAlone>>>): Fields<pulumi.Unwrap<aws.RecordArgs>> => ours;
  export const outputs = (ours: Outputs<route53.Record>): Outputs<aws.Record> => ours;
  export const usable = (ours: route53.Record): Omit<aws.Record, keyof pulumi.CustomResource> => ours;
`;

test("route53.Record has the arguments and the outputs of aws.route53.Record", { timeout: 240_000 }, () => {
  const file = join(scratchFolder(), "agreement.ts");
  writeFileSync(file, SOURCE);
  const options = { strict: true, skipLibCheck: true, noEmit: true, types: [], module: ts.ModuleKind.Node16 };
  const program = ts.createProgram([file], options);
  const errors = ts.getPreEmitDiagnostics(program, program.getSourceFile(file));
  expect(errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"))).toEqual([]);
});

test("the library does not load @pulumi/aws", () => {
  const script = `require(${path("dist")}); console.log(Object.keys(require.cache).filter((file) => file.includes("@pulumi/aws")).length)`;
  expect(execFileSync(process.execPath, ["-e", script], { encoding: "utf8", env: {} }).trim()).toBe("0");
});
