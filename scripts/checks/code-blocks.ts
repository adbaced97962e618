import { dirname, join } from "node:path";
import ts from "typescript";
import { checkout } from "../toolchain";

const FENCED_TYPESCRIPT = /^ *(`{3,})(?:ts|typescript)\b.*\n([\s\S]*?)^ *\1 *$/gm;

/** Each TypeScript block of a page, behind enough empty lines that its lines keep their numbers. */
function blocksOf(markdown: string): string[] {
  return [...markdown.matchAll(FENCED_TYPESCRIPT)].map(
    (match) => "\n".repeat(markdown.slice(0, match.index).split("\n").length) + match[2],
  );
}

function optionsOfExamples(): ts.CompilerOptions {
  const file = join(checkout, "examples/tsconfig.json");
  const { config } = ts.readConfigFile(file, ts.sys.readFile);
  return ts.convertCompilerOptionsFromJson(config.compilerOptions, dirname(file), file).options;
}

/**
 * Type-checks the `ts` blocks of Markdown pages, given by their path in the checkout, against the built package.
 * Each block is a module of its own. Returns a line for each error.
 */
export function checkCodeBlocks(pages: ReadonlyMap<string, string>): string[] {
  const modules = new Map<string, { page: string; code: string }>(
    [...pages].flatMap(([page, markdown]) =>
      blocksOf(markdown).map((code, index) => [`${join(checkout, page)}.${index}.ts`, { page, code }] as const),
    ),
  );
  // A reader may paste a block into CommonJS or into an ES module, so the habits of both are allowed.
  const options = {
    ...optionsOfExamples(),
    module: ts.ModuleKind.Preserve,
    moduleDetection: ts.ModuleDetectionKind.Force,
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => modules.get(file)?.code ?? ts.sys.readFile(file);

  const diagnostics = ts.getPreEmitDiagnostics(ts.createProgram([...modules.keys()], options, host));
  return diagnostics.map(({ file, start = 0, messageText }) => {
    const message = ts.flattenDiagnosticMessageText(messageText, "\n");
    if (file === undefined) return message;
    const { line, character } = file.getLineAndCharacterOfPosition(start);
    return `${modules.get(file.fileName)?.page ?? file.fileName}:${line + 1}:${character + 1}: ${message}`;
  });
}
