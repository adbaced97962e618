// `npm run check:api` compares the public declarations with the reports in docs/dev/api; `npm run api` rewrites those.
import { join } from "node:path";
import { Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";
import { checkout } from "../toolchain";

const ENTRIES = { main: "dist/index.d.ts", testing: "dist/testing/index.d.ts" };

function matchesReport(name: string, entry: string, rewrite: boolean): boolean {
  const silent = { logLevel: ExtractorLogLevel.None };
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(checkout, "package.json"),
    configObject: {
      projectFolder: checkout,
      mainEntryPointFilePath: join(checkout, entry),
      newlineKind: "lf",
      compiler: { tsconfigFilePath: join(checkout, "tsconfig.json") },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: join(checkout, "docs/dev/api"),
        reportTempFolder: join(checkout, ".tools/api"),
        // A type that an export mentions is public, whether or not it can be imported by name.
        includeForgottenExports: true,
      },
      messages: {
        compilerMessageReporting: { default: { logLevel: ExtractorLogLevel.Error } },
        extractorMessageReporting: { default: silent },
        tsdocMessageReporting: { default: silent },
      },
    },
  });
  return Extractor.invoke(config, { localBuild: rewrite, printApiReportDiff: !rewrite }).succeeded;
}

const rewrite = process.argv.includes("--rewrite");
const failures = Object.entries(ENTRIES).filter(([name, entry]) => !matchesReport(name, entry, rewrite));
if (failures.length > 0) {
  if (!rewrite) console.error("If the public API was meant to change, run `npm run api` and commit docs/dev/api.");
  process.exitCode = 1;
}
