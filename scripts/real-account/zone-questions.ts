// How Route 53 lists, answers, limits and guards a zone.
import type { Change, ChangeGuardrailName } from "@aws-sdk/client-route-53";
import { aliasZoneOf } from "../../provider/dns/aws-hosts";
import { alias, create, remove, set, times } from "./changes";
import { address, outcomeOf, refusalOf, Unanswerable, type Question } from "./question";
import type { Sandbox } from "./sandbox";

/** The services whose aliases are in doubt, by the shape of their hostnames. */
export const ALIAS_SERVICES = { "a VPC endpoint": /\.vpce\.amazonaws\./, "API Gateway": /\.execute-api\./ };

const BAD_CHANGES = 300;
const FLOOD = { sets: 500, mostBatches: 20, restMs: 20_000, sustainMs: 20_000, pollMs: 250 };

function needGuardrail({ zone }: Sandbox, name: ChangeGuardrailName): void {
  if (zone.Features?.ChangeGuardrails?.some(({ Name, Status }) => Name === name && Status === "ENABLED")) return;
  throw new Unanswerable(`The zone does not have ${name} turned on.`);
}

const throughput: Question = {
  text: "How many record changes does it take in a burst, and how many after that?",
  async ask(zone, name, { throttle }) {
    if (!throttle) throw new Unanswerable("Finding out slows every zone of the account, so it needs --throttle.");
    const sets = times(FLOOD.sets, (n) => address(`${n}.${name}`));
    await zone.pass(FLOOD.restMs);
    const start = Date.now();
    const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
    let batches = 0;
    let burst: { batches: number; until: number } | undefined;
    const whenBusy = (code: string): void => {
      if (code === "Throttling") burst ??= { batches, until: Date.now() };
    };
    // A CREATE and a DELETE each count as one change, whatever an UPSERT does.
    while (batches < FLOOD.mostBatches && Date.now() < (burst?.until ?? start + FLOOD.sustainMs) + FLOOD.sustainMs) {
      if (await zone.tryChange(sets.map(batches % 2 === 0 ? create : remove), whenBusy)) batches++;
      else await zone.pass(FLOOD.pollMs);
    }
    if (!burst) {
      throw new Unanswerable(`It took ${batches * FLOOD.sets} in ${seconds(Date.now() - start)} without throttling.`);
    }
    return (
      `In batches of ${FLOOD.sets}, it took ${burst.batches * FLOOD.sets} in ${seconds(burst.until - start)} before it ` +
      `throttled, and ${(batches - burst.batches) * FLOOD.sets} in the next ${seconds(Date.now() - burst.until)}.`
    );
  },
};

const ipv6Alias = ([service, shape]: [string, RegExp]): Question => ({
  text: `Does it take an AAAA alias to ${service}?`,
  async ask(zone, name, { aliasTarget = [] }) {
    const target = aliasTarget.find((hostname) => shape.test(hostname));
    if (!target) throw new Unanswerable("A made-up target would prove nothing. Name a real one with --alias-target.");
    const toTarget = alias(name, target, aliasZoneOf(target) ?? "");
    const refusal = await refusalOf(zone.change([create(toTarget)]));
    if (refusal !== undefined) throw new Unanswerable(`It refused even an A alias to that target: ${refusal}`);
    return outcomeOf(zone.change([create({ ...toTarget, Type: "AAAA" })]));
  },
});

export const ZONE_QUESTIONS: readonly Question[] = [
  {
    text: "In which order does it list a wildcard and its siblings?",
    async ask(zone, name) {
      await zone.change(["a0", "x.a", "a", "a-b", "_a", "*", "0"].map((label) => create(address(`${label}.${name}`))));
      return (await zone.under(name)).map(({ Name }) => Name?.replace(`.${name}`, "")).join(", ");
    },
  },
  {
    text: "How many of 301 sets does a page hold?",
    async ask(zone, name) {
      await zone.change(times(301, (n) => create(address(`${n}.${name}`))));
      const size = async (MaxItems?: number): Promise<number | undefined> =>
        (await zone.page({ StartRecordName: name, MaxItems })).ResourceRecordSets?.length;
      return `${await size()} by default, and ${await size(1000)} when asked for 1000.`;
    },
  },
  {
    text: "Does a marker below a name hide that name from a wildcard?",
    async ask(zone, name) {
      if (zone.zone.Config?.PrivateZone) throw new Unanswerable("TestDNSAnswer works only in a public zone.");
      const marker = set(`_pulumi-owner.marked.${name}`, "TXT", '"trial"');
      await zone.inSync(await zone.change([create(address(`*.${name}`)), create(marker)]));
      const lookUp = async (label: string): Promise<string> => {
        const query = { HostedZoneId: zone.id, RecordName: `${label}.${name}`, RecordType: "A" } as const;
        const { ResponseCode, RecordData = [] } = await zone.client.testDNSAnswer(query);
        return `${ResponseCode} [${RecordData.join(", ")}]`;
      };
      return `TestDNSAnswer gives ${await lookUp("marked")} there, and ${await lookUp("other")} for another name.`;
    },
  },
  {
    text: `How many of ${BAD_CHANGES} bad changes does a batch's error name?`,
    async ask(zone, name) {
      const deletes = times(BAD_CHANGES, (n) => remove(address(`${n}.${name}`)));
      const message = (await refusalOf(zone.change(deletes))) ?? "";
      const named = deletes.filter((_, n) => message.includes(`'${n}.${name}'`)).length;
      if (named === 0) throw new Unanswerable(`It named none of them: ${message || "it took the batch"}`);
      return `${named}.`;
    },
  },
  {
    text: "Does it take two AZ-affinity sets for one location?",
    async ask(zone, name) {
      const AZAffinity = { LocationType: "Region", LocationId: await zone.client.config.region() } as const;
      const routed = (SetIdentifier: string): Change =>
        create(address(name, "192.0.2.1", { SetIdentifier, AZAffinity }));
      await zone.change([routed("first")]);
      return outcomeOf(zone.change([routed("second")]));
    },
  },
  ...Object.entries(ALIAS_SERVICES).map(ipv6Alias),
  {
    text: "Does ALIAS_TARGET_CHECK let an alias's target be deleted and created in one batch?",
    async ask(zone, name) {
      needGuardrail(zone, "ALIAS_TARGET_CHECK");
      await zone.change([create(address(name)), create(alias(`x.${name}`, name, zone.id))]);
      if ((await refusalOf(zone.change([remove(address(name))]))) === undefined) {
        throw new Unanswerable("The guardrail did not even refuse a DELETE by itself.");
      }
      return outcomeOf(zone.change([remove(address(name)), create(address(name, "192.0.2.2"))]));
    },
  },
  {
    text: "Does NS_OCCLUSION_CHECK let a delegation be created with a marker below it?",
    async ask(zone, name) {
      needGuardrail(zone, "NS_OCCLUSION_CHECK");
      const marker = set(`_pulumi-owner.${name}`, "TXT", '"trial"');
      return outcomeOf(zone.change([create(set(name, "NS", "ns.example.net.")), create(marker)]));
    },
  },
  {
    text: "Does NS_OCCLUSION_CHECK let a batch create a delegation, and only then delete the record below it?",
    async ask(zone, name) {
      needGuardrail(zone, "NS_OCCLUSION_CHECK");
      const below = address(`x.${name}`);
      await zone.change([create(below)]);
      return outcomeOf(zone.change([create(set(name, "NS", "ns.example.net.")), remove(below)]));
    },
  },
  {
    text: "Do ACTIVE_RECORD_CHECK and ACTIVE_DELEGATION_CHECK let a set be deleted and created in one batch?",
    async ask() {
      throw new Unanswerable("They act only on names that get real queries, and would then refuse the clean-up.");
    },
  },
  throughput,
];
