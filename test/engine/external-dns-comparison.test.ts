// Both tools on one cluster. For each set of flags, the real external-dns fills one zone, and the program that
// `import --external-dns` makes of those flags fills another. docs/kubernetes-reference.md names each difference.
import { beforeAll, describe, expect, test } from "vitest";
import type { Route53Emulator } from "../../provider/testing";
import { deployment } from "../cli/external-dns";
import { LB1 } from "../kubernetes/manifests";
import { emulate, startApiServer, succeeded } from "../support";
import { formatLine } from "../support/record-lines";
import { bin, importedStack, lacksTools, recordsIn, runExternalDns } from "./external-dns";
import { populate } from "./external-dns-cluster";

const sources = (...names: string[]) => names.map((name) => `--source=${name}`).join(" ");
const ROUTES = sources(...["http", "grpc", "tls", "tcp", "udp"].map((protocol) => `gateway-${protocol}route`));
const OTHERS = sources("openshift-route", "istio-gateway", "contour-httpproxy", "skipper-routegroup", "traefik-proxy");
const SERVICES = "--source=service --label-filter=!disputed";
const TEMPLATE = "--fqdn-template={{.Name}}.{{.Namespace}}.example.com";

/** The flags, and the record sets that only one of the tools has. */
const CASES: [flags: string, difference?: { theirs?: string[]; ours?: string[] }][] = [
  [`${SERVICES} --source=ingress`],
  [`${ROUTES} ${OTHERS} --source=istio-virtualservice --gateway-listener-sets`],
  [
    "--source=crd --label-filter=!bare --managed-record-types=A --managed-record-types=AAAA --managed-record-types=CNAME --managed-record-types=TXT",
  ],
  [`${sources("service", "ingress", "gateway-httproute", "crd")} --label-filter=team=a`],
  [`${sources("service", "ingress")} --annotation-filter=example.com/dns=on`],
  [`${sources("service", "ingress")} --namespace=shop --aws-prefer-cname --min-ttl=45s`],
  ["--source=ingress --ingress-class=edge"],
  ["--source=ingress --domain-filter=example.com --exclude-domains=lab.example.com --ignore-ingress-tls-spec"],
  ["--source=ingress --exclude-domains=.lab.example.com --exclude-record-types=AAAA"],
  ["--source=ingress --regex-domain-filter=^(.*l.*\\.)?example\\.com$ --regex-domain-exclusion=^a"],
  ["--source=ingress --ignore-ingress-rules-spec --ignore-ingress-tls-spec"],
  ["--source=gateway-httproute --gateway-name=inner"],
  ["--source=gateway-httproute --gateway-namespace=default"],
  ["--source=gateway-httproute --gateway-label-filter=team=a"],
  [`${SERVICES} --service-type-filter=ExternalName --service-type-filter=NodePort`],
  [`--source=service --namespace=shop ${TEMPLATE}`],
  [`--source=ingress ${TEMPLATE} --ignore-hostname-annotation`],
  [`--source=gateway-httproute ${OTHERS} ${TEMPLATE} --combine-fqdn-annotation`],
  [
    "--source=crd --source=traefik-proxy --default-targets=192.0.2.70",
    { ours: ["untargeted.example.com A 192.0.2.70"] },
  ],
  ["--source=crd --label-filter=!bare"],
  ["--source=gateway-grpcroute", { ours: ["listener-set.example.com A 192.0.2.30"] }],
  [
    "--source=service --label-filter=disputed",
    {
      theirs: [
        `cname.example.com A alias ${LB1} Z35SXDOTRQ7X7K true`,
        `cname.example.com AAAA alias ${LB1} Z35SXDOTRQ7X7K true`,
        "twice.example.com A 192.0.2.61, 192.0.2.62",
        "zero.example.com A 192.0.2.10",
      ],
      ours: [
        `cname.example.com CNAME ${LB1}`,
        "kops.example.com A 192.0.2.10",
        "zero.example.com A 192.0.2.10 [ttl=0]",
      ],
    },
  ],
];

const zoneId = (index: number) => `ZCASE${index + 10}`;
const argsOf = (flags: string, index: number) => [
  ...flags.split(" "),
  "--provider=aws",
  `--zone-id-filter=${zoneId(index)}`,
];

/** Each set as a line, with what a line leaves out of an alias. */
const linesIn = (emulator: Route53Emulator, zone: string) =>
  recordsIn(emulator, zone)
    .filter(({ Type }) => Type !== "NS" && Type !== "SOA")
    .map((set) =>
      [formatLine(set), set.AliasTarget?.HostedZoneId, set.AliasTarget?.EvaluateTargetHealth].join(" ").trim(),
    );

describe.skipIf(lacksTools)("external-dns and KubernetesDns publish the same", () => {
  let theirs: Route53Emulator;
  let ours: Route53Emulator;

  beforeAll(async () => {
    const zones = CASES.map((_, index) => ({ name: "example.com", id: zoneId(index) }));
    [theirs, ours] = [await emulate({ zones }), await emulate({ zones })];
    const cluster = await startApiServer(bin!);
    await populate(cluster);
    const runs = CASES.map(([flags], index) => argsOf(flags, index));
    for (const args of runs) await runExternalDns(cluster, theirs, args);
    const items = runs.map((args, index) => deployment(args, { image: "external-dns:v0.21.0" }, zoneId(index)));
    const { stack, program } = await importedStack(cluster, ours, { kind: "List", items });
    succeeded(await stack.up({ program }));
  }, 900_000);

  test.each(CASES.map(([flags, difference], index) => [flags, difference, zoneId(index)] as const))(
    "%s",
    (_, difference, zone) => {
      const [their, our] = [linesIn(theirs, zone), linesIn(ours, zone)];
      expect(their).not.toEqual([]);
      expect({
        theirs: their.filter((line) => !our.includes(line)),
        ours: our.filter((line) => !their.includes(line)),
      }).toEqual({ theirs: [], ours: [], ...difference });
    },
  );
});
