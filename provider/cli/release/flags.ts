import { examples, inZone, type DefineCommand } from "../flags";
import { release, type ReleaseOptions } from "./command";

export const defineRelease: DefineCommand = (program, terminal, finish) => {
  inZone(program.command("release"))
    .description("remove an owner's claims, and keep the records")
    .requiredOption("--owner <owner>", "whose claims, such as <organization>/<project>/<stack>")
    .option("--stack-id <id>", "which stack of that name, where several backends have one")
    .option("--state <file>", "the output of `pulumi stack export`, to release only the claims that it does not hold")
    .option("--delete-records", "delete the released claims' records too")
    .option("--yes", "do it; without this, only print the plan")
    .addHelpText(
      "after",
      examples(
        "kube-route53 release --zone example.com --owner acme/dns/prod",
        "kube-route53 release --zone example.com --owner acme/dns/prod --state stack.json --delete-records --yes",
      ),
    )
    .action(async (options: ReleaseOptions) => finish(await release(options, terminal)));
};
