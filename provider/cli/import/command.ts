// `kube-route53 import`: a zone's records as a program that adopts them.
import type { ExternalDnsNaming } from "../../dns/declaration";
import { quoted, UserError } from "../../base/errors";
import { describeZone } from "../../dns/zone";
import { holdersOf, ownersOf } from "../../reconcile/holders";
import { conclude } from "../conversion";
import type { ExitCode, Terminal } from "../terminal";
import type { ListedZone } from "../../reconcile/listing";
import { awsOptionsOf, listZone, namingOf, strayMarkerWarning, type ZoneOptions } from "../zone-listing";
import { importAt } from "../../inspect/import";
import { describeSkipped, recordsModule } from "./module-text";

export interface ImportOptions extends ZoneOptions, ExternalDnsNaming {
  readonly from?: string;
}

function assertHoldsRecords(from: string, { records, views }: ListedZone, naming: ExternalDnsNaming | undefined): void {
  const owners = ownersOf(views.flatMap((view) => view.sets.flatMap((set) => holdersOf(view, set, naming))));
  if (owners.includes(from)) return;
  const hint =
    owners.length > 0 ? `Its owners are ${owners.map(quoted).join(", ")}.` : "Leave out --from: nobody marks any.";
  throw new UserError(`${quoted(from)} holds no record in ${describeZone(records.zone)}. ${hint}`);
}

export async function importZone(options: ImportOptions, terminal: Terminal): Promise<ExitCode> {
  const { from } = options;
  const naming = namingOf(options);
  const listed = await listZone(options, terminal.stderr);
  const { records, views } = listed;
  const { zone } = records;
  if (from !== undefined) assertHoldsRecords(from, listed, naming);

  const imported = views.flatMap((view) => importAt(view, { from, naming }));
  const missed = imported.flatMap((one) => ("skipped" in one && one.missed ? describeSkipped(one) : []));
  const losses = missed.concat(strayMarkerWarning(listed, naming) ?? []);
  const head = [
    `The records of ${describeZone(zone)}, from \`kube-route53 import\`.`,
    "The first `pulumi up` marks them and changes none. From then on, removing one here deletes it.",
  ];
  const selector = { id: zone.id, name: zone.name, private: zone.private };
  const aws = awsOptionsOf(options);
  return conclude(terminal, recordsModule({ head, zone: selector, aws, records: imported, losses }));
}
