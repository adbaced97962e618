// That the programs publish what the real external-dns does is tested in test/engine/external-dns-*.test.ts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { kubeRoute53 } from "./command";
import { deployment } from "./external-dns";
import { resourcesOf } from "./generated";

const BASE = ["--source=service", "--domain-filter=example.com"];
const ROLE = "arn:aws:iam::123456789012:role/dns";
const sample = (name: string) => readFileSync(join(__dirname, `samples/${name}.yaml`), "utf8");
const VALUES = parse(sample("values"));
const release = (kind: string, spec: object) => ({ kind, metadata: { name: "external-dns", namespace: "dns" }, spec });
const flux = (values: object, chart = {}, more = {}) =>
  release("HelmRelease", { chart: { spec: { chart: "external-dns", ...chart } }, values, ...more });
const argo = (helm: object) => release("Application", { source: { chart: "external-dns", helm } });
const run = (input: string | object, ...flags: string[]) =>
  kubeRoute53(["import", "--external-dns", "-", ...flags], input);

async function imported(input: string | object, ...flags: string[]) {
  const { code, stdout, stderr } = await run(input, ...flags);
  const warnings = [...stderr.matchAll(/^warning: (.*)/gm)].map(([, warning]) => warning);
  expect(code, stderr).toBe(warnings.length > 0 ? 1 : 0);
  expect([...stdout.matchAll(/^\/\/ Warning: (.*)/gm)].map(([, warning]) => warning)).toEqual(warnings);
  const components = resourcesOf(stdout);
  return { components, args: Object.values(components)[0], warnings, output: stdout + stderr };
}
const withFlags = (...flags: string[]) => imported(deployment([...BASE, ...flags]));

test.each([
  ["a Deployment", sample("deployment")],
  ["the official chart's values", sample("values")],
  ["those of a chart that depends on it", `external-dns:\n${sample("values").replace(/^/gm, "  ")}`],
  ["a HelmRelease", flux(VALUES)],
  ["an Application with a text", argo({ values: sample("values") })],
  ["an Application with an object, which wins", argo({ values: "txtSuffix: other", valuesObject: VALUES })],
  [
    "an Application with parameters",
    argo({
      valuesObject: { ...VALUES, txtOwnerId: "other", domainFilters: ["example.org"] },
      parameters: [
        { name: "txtOwnerId", value: "prod" },
        { name: "domainFilters[0]", value: "example.com" },
        { name: "sources", value: "{service,ingress}" },
      ],
    }),
  ],
  ["a HelmChart of k3s", release("HelmChart", { chart: "external-dns", valuesContent: sample("values") })],
  ["a Kustomization", { helmCharts: [{ name: "cert-manager" }, { name: "external-dns", valuesInline: VALUES }] }],
  [
    "Bitnami's values, as `helm get values` prints them",
    "USER-SUPPLIED VALUES:\nprovider: aws\npolicy: sync\ndomainFilters: [example.com]\ntxtOwnerId: prod\n" +
      "annotationFilter: example.com/dns notin (off)\naws: { zoneType: public, credentials: { secretKey: never-copied } }\n" +
      "extraArgs: { txt-prefix: edns- }\npublishInternalServices: no\nimage: { repository: bitnami/external-dns }",
  ],
])("%s", async (_, text) => {
  const { components, warnings, output } = await imported(text);
  expect(components).toEqual({
    "external-dns": {
      zones: [{ name: "example.com", private: false }],
      kinds: ["Service", "Ingress"],
      discover: {},
      annotationFilter: "example.com/dns notin (off)",
      domains: { include: ["example.com"] },
      tlsHosts: true,
      allowPrivateTargets: true,
      adopt: { from: "prod", unmarked: false, externalDns: { txtPrefix: "edns-" } },
    },
  });
  expect(warnings).toEqual([]);
  expect(output).not.toContain("never-copied");
});

test.each([
  ["", { adopt: { from: "default", unmarked: false, externalDns: {} } }],
  ["--zone-id-filter=/hostedzone/Z1 --zone-id-filter Z2", { zones: [{ id: "Z1" }, { id: "Z2" }] }],
  ["--aws-zone-type=private --aws-zone-tags=k8s.io/a=b=c", { zones: [{ private: true, tags: { "k8s.io/a": "b=c" } }] }],
  [
    "--zone-id-filter=Z1 --aws-zone-type=public --aws-zone-tags=a=b",
    { zones: [{ id: "Z1", private: false, tags: { a: "b" } }] },
  ],
  ["--exclude-domains=Lab.Example.com.", { domains: { include: ["example.com"], exclude: ["lab.example.com"] } }],
  ["--namespace=shop --label-filter=a=b", { discover: { namespaces: ["shop"], labelSelector: "a=b" } }],
  ["--source=ingress --ingress-class=a --ingress-class=b", { ingressClasses: ["a", "b"] }],
  [
    "--source=gateway-httproute --gateway-name=g --gateway-namespace=n --gateway-label-filter=a",
    { kinds: ["Service", "HTTPRoute"], gateways: { names: ["g"], namespaces: ["n"], labelSelector: "a" } },
  ],
  ["--source=ingress --ignore-ingress-rules-spec --ignore-ingress-tls-spec", { ingressHosts: "annotated" }],
  ["--source=crd", { kinds: ["Service", "DNSEndpoint"] }],
  [
    `--source=crd ${["A", "CNAME", "TXT", "MX"].map((type) => `--managed-record-types=${type}`).join(" ")} --exclude-record-types=MX`,
    { recordTypes: ["TXT"], ipv6: false },
  ],
  ["--policy=upsert-only", { maxDeletes: 0 }],
  ["--aws-prefer-cname", { preferCname: true }],
  [
    "--source=traefik-proxy --traefik-enable-legacy --traefik-disable-new",
    { kinds: ["Service", ...["", "TCP", "UDP"].map((protocol) => `IngressRoute${protocol}.traefik.containo.us`)] },
  ],
  ["--min-ttl=1m12s --exclude-record-types=AAAA", { ttl: 72, ipv6: false }],
  [`--aws-assume-role=${ROLE} --aws-profile=dns`, { aws: { profile: "dns", assumeRole: { roleArn: ROLE } } }],
  [
    "--txt-suffix -%{record_type} --txt-wildcard-replacement=any",
    { adopt: { externalDns: { txtSuffix: "-%{record_type}", txtWildcardReplacement: "any" } } },
  ],
  ["--annotation-prefix=external-dns.kubernetes.io/ --enable-legacy-annotation-prefix", {}],
  ["--annotation-prefix=external-dns.alpha.kubernetes.io/", {}],
  ["--interval=5m --events --no-dry-run --aws-evaluate-target-health --aws-zone-type= --aws-api-retries=9", {}],
])("`%s` is carried over", async (flags, args) => {
  expect(await withFlags(...flags.split(" ").filter(Boolean))).toMatchObject({ args, warnings: [] });
});

test.each([
  "--source=node",
  "--policy=create-only",
  "--registry=dynamodb",
  "--txt-encrypt-enabled",
  "--aws-zone-match-parent",
  "--aws-zone-tags=team",
  "--no-aws-evaluate-target-health",
  "--managed-record-types=A",
  "--regex-domain-filter=\\Ashop --zone-id-filter=Z1",
  "--fqdn-template={{.Name|toLower}}.example.com",
  "--publish-internal-services",
  "--target-net-filter=10.0.0.0/8",
  "--annotation-prefix=example.com/",
  "--of-a-later-release=1",
])("%s is named as not carried over", async (flag) => {
  const name = flag.replace(/^--no-/, "--").split("=")[0];
  expect((await withFlags(...flag.split(" "))).warnings).toEqual([
    expect.stringMatching(`^external-dns: ${name}\\S* is not carried`),
  ]);
});

test("default targets reach further than external-dns's, which a warning says", async () => {
  expect(await withFlags("--default-targets=192.0.2.1")).toMatchObject({
    args: { defaultTargets: ["192.0.2.1"] },
    warnings: [expect.stringContaining("--default-targets serves only DNSEndpoints")],
  });
});

test("no credential is copied", async () => {
  const flags = ["aws-assume-role-external-id", "txt-encrypt-aes-key", "pdns-api-key", "kubeconfig", "new-token"];
  const env = [{ name: "EXTERNAL_DNS_OTHER_TOKEN", value: "hush" }];
  const { output, warnings } = await imported(deployment([...BASE, ...flags.map((flag) => `--${flag}=hush`)], { env }));
  expect(output).not.toContain("hush");
  expect(warnings).toHaveLength(4);
  expect((await imported({ extraArgs: { "aws-assume-role-external-id=hush": null } })).output).not.toContain("hush");
  expect((await run('env: [{ value: "hush\\q" }]')).stderr).not.toContain("hush");
});

test("the file's text stays text", async () => {
  const text = '"}); throw 1; // \\ `\n\u2028\u202e*/\x1b';
  const flags = [
    `--txt-owner-id=${text}`,
    `--source=${text}`,
    "--aws-zone-tags=__proto__=x",
    `--aws-zone-tags=${text}=y`,
  ];
  const { components, args, output } = await imported(
    deployment([...BASE, ...flags, `--fqdn-template=${text.replace("}", "")}.{{.Name}}`], {}, text),
  );
  expect(Object.keys(components)).toEqual([expect.stringMatching(/^[\w*]+$/)]);
  expect(args.adopt.from).toBe(text);
  expect(Object.keys(args.zones[0].tags)).toEqual(["__proto__", text]);
  expect(args.mapHostnames({ metadata: { name: "a" } }, [])).toEqual([`${text.replace("}", "")}.a`]);
  expect(output).toMatch(/^[ -~\n]*$/);
});

test("variables count unless an argument says otherwise", async () => {
  const env = [
    { name: "EXTERNAL_DNS_SOURCE", value: "ingress\nservice\n" },
    { name: "EXTERNAL_DNS_DOMAIN_FILTER", value: "example.org" },
    { name: "EXTERNAL_DNS_AWS_PREFER_CNAME", value: "1" },
    { name: "EXTERNAL_DNS_IGNORE_INGRESS_TLS_SPEC", value: "false" },
    { name: "EXTERNAL_DNS_NAMESPACE", valueFrom: { fieldRef: { fieldPath: "metadata.namespace" } } },
  ];
  const container = {
    env,
    envFrom: [{}],
    command: ["external-dns", "--domain-filter=example.com"],
    image: "x:v0.14.2",
  };
  expect(await imported(deployment([], container))).toMatchObject({
    args: {
      kinds: ["Ingress", "Service"],
      zones: [{ name: "example.com" }],
      preferCname: true,
      tlsHosts: true,
      discover: { namespaces: ["dns"] },
    },
    warnings: [expect.stringContaining("variables from outside"), expect.stringContaining("no AAAA")],
  });
});

test("a chart deletes nothing by default, and the official one has no `aws` values", async () => {
  expect(
    await imported({ provider: { name: "aws" }, domainFilters: ["a.com"], aws: { zoneType: "public" } }),
  ).toMatchObject({
    args: { zones: [expect.not.objectContaining({ private: false })], maxDeletes: 0 },
    warnings: [expect.stringContaining("Only Bitnami's chart reads aws.zoneType")],
  });
});

test("a chart's extra arguments add to its defaults", async () => {
  const { args } = await imported({ extraArgs: { source: "openshift-route", "aws-prefer-cname": null } });
  expect(args).toMatchObject({ kinds: ["Service", "Ingress", "Route.route.openshift.io"], preferCname: true });
});

test.each([[{ "namespace=shop": "" }], [{ namespace: "shop" }], [["--namespace", "shop"]], ["--namespace=shop"]])(
  "the extra arguments %j are read",
  async (extraArgs) => expect((await imported({ extraArgs })).args.discover).toEqual({ namespaces: ["shop"] }),
);

const FALSE_SWITCH = { domainFilters: ["a.com"], extraArgs: { "aws-prefer-cname": false } };
const GUESS = expect.stringContaining("It is a guess");

test.each([
  ["the official chart", { ...FALSE_SWITCH, provider: { name: "aws" } }, undefined, []],
  ["the official chart, by its version", flux(FALSE_SWITCH, { version: "1.21.1" }), undefined, []],
  ["Bitnami's, which passes the bare switch", flux(FALSE_SWITCH, { sourceRef: { name: "bitnami" } }), true, []],
  ["either chart", FALSE_SWITCH, undefined, [GUESS]],
  ["either, with a key of Bitnami's", { domainFilters: ["a.com"], aws: { preferCNAME: true } }, true, [GUESS]],
  ["either, where both read the same", { domainFilters: ["a.com"], extraArgs: { "aws-prefer-cname": true } }, true, []],
])("a switch in the values of %s", async (_, input, preferCname, expected) => {
  const { args, warnings } = await imported(input);
  expect([args.preferCname, warnings]).toEqual([preferCname, expected]);
});

test.each([
  ["valuesFrom", flux(VALUES, {}, { valuesFrom: [{ kind: "ConfigMap" }] })],
  ["no AAAA", flux({ domainFilters: ["a.com"] }, { version: "6.33.0" })],
  ["postRenderers", flux(VALUES, {}, { postRenderers: [{}] })],
  ["valueFiles", argo({ valuesObject: VALUES, valueFiles: ["prod.yaml"] })],
  ["valuesFile", { helmCharts: [{ name: "external-dns", valuesInline: VALUES, valuesFile: "prod.yaml" }] }],
  ["patches", [deployment(BASE), { kind: "Kustomization", patches: [{}] }]],
  ["plugin", release("Application", { source: { chart: "external-dns", helm: { valuesObject: VALUES }, plugin: {} } })],
  ["HelmRelease external-dns", [flux(VALUES), release("HelmRelease", { values: { txtOwnerId: "other" } })]],
  [
    "HelmChartConfig external-dns",
    [
      release("HelmChart", { chart: "external-dns", valuesContent: sample("values") }),
      release("HelmChartConfig", { valuesContent: "txtOwnerId: other" }),
    ],
  ],
  ["several documents of values", `${sample("values")}\n---\ndomainFilters: [example.org]`],
  ["several documents of values", `${sample("values")}\n---\nnamespaced: false`],
  ["private-dns", [deployment(BASE), { ...flux(VALUES), metadata: { name: "private-dns" } }]],
  ["SRV", deployment([...BASE, ...["A", "CNAME", "SRV"].map((type) => `--managed-record-types=${type}`)])],
  ["regular expression", deployment([...BASE, "--regex-domain-filter=org$"])],
])("%s is named, since the program may lack what it says", async (word, input) => {
  expect((await imported(input)).warnings).toEqual([expect.stringContaining(word)]);
});

test.each([[[]], [null]])("`sources: %j` takes a chart's default sources away", async (sources) => {
  expect((await imported({ ...VALUES, sources, extraArgs: ["--source=crd"] })).args.kinds).toEqual(["DNSEndpoint"]);
});

test.each([
  [{ name: "namespaced", value: "False" }, { discover: {} }],
  [{ name: "txtOwnerId", value: "null" }, { adopt: expect.objectContaining({ from: "default" }) }],
  [{ name: "txtOwnerId", value: "false", forceString: true }, { adopt: expect.objectContaining({ from: "false" }) }],
])("the parameter %j has the type that Helm gives it", async (parameter, args) => {
  const file = argo({ valuesObject: VALUES, parameters: [parameter] });
  expect((await imported(file)).args).toEqual(expect.objectContaining(args));
});

test("a release gives its namespace, and a chart may hold several instances", async () => {
  expect((await imported(flux({ ...VALUES, namespaced: true }))).args.discover).toEqual({ namespaces: ["dns"] });
  const values = { "external-dns": VALUES, externalDnsLab: VALUES, "external-dns-off": { ...VALUES, enabled: false } };
  expect(Object.keys((await imported(values)).components)).toEqual(["external-dns", "externalDnsLab"]);
});

test.each([
  ["x:v0.18.0", 6, [], [expect.stringContaining("Before 0.22, --label-filter does not limit traefik-proxy")]],
  ["x:v0.21.0", 3, [], [expect.stringContaining("Before 0.22, --label-filter does not limit traefik-proxy")]],
  ["x:v0.22.0", 3, ["web.example.com"], []],
  ["x:latest", 3, ["web.example.com"], [GUESS, GUESS]],
])("Traefik's routes under %s", async (image, kinds, names, expected) => {
  const flags = ["--source=traefik-proxy", "--label-filter=a", "--fqdn-template={{.Name}}.example.com"];
  const { args, warnings } = await imported(deployment(flags, { image }), "--zone", "example.com");
  expect(args.kinds).toHaveLength(kinds);
  expect([args.mapHostnames({ kind: "IngressRoute", metadata: { name: "web" } }, []), warnings]).toEqual([
    names,
    expected,
  ]);
});

test.each(["external-dns.kubernetes.io", "external-dns.alpha.kubernetes.io"])(
  "a template reaches a ClusterIP Service whose target is under %s",
  async (prefix) => {
    const { args } = await withFlags("--fqdn-template={{.Name}}.example.com");
    const metadata = { name: "web", annotations: { [`${prefix}/target`]: "192.0.2.1" } };
    expect(args.mapHostnames({ kind: "Service", metadata, spec: {} }, [])).toEqual(["web.example.com"]);
  },
);

test("a dump gives a component for each instance that writes to Route 53", async () => {
  const items = [
    deployment(BASE, {}, "public"),
    { ...deployment(BASE, {}, "public-5d8f"), kind: "ReplicaSet" },
    deployment(BASE, {}, "public"),
    deployment([...BASE, "--provider=google"], {}, "other"),
  ];
  const { components, warnings } = await imported({ kind: "List", items });
  expect(Object.keys(components)).toEqual(["public", "public-2"]);
  expect(warnings).toEqual([expect.stringMatching(/^other: It is left out/)]);
});

test("--zone gives the zones that the file does not", async () => {
  const file = deployment(["--source=service", "--aws-zone-type=private"]);
  expect(await imported(file)).toMatchObject({ args: { zones: [] }, warnings: [expect.stringContaining("--zone")] });
  expect(await imported(file, "--zone", "Z1", "--zone", "example.com", "--profile", "dns")).toMatchObject({
    args: { zones: [{ id: "Z1" }, { name: "example.com", private: true }], aws: { profile: "dns" } },
    warnings: [],
  });
});

test.each([
  ["--regex-domain-filter=(?i)^[A-B]\\. --regex-domain-exclusion=^b", ["a.example.com", "a.example.org"]],
  ["--domain-filter=.example.org --exclude-domains=.example.com", ["example.com", "a.example.org"]],
])("`%s` becomes a filter", async (flags, kept) => {
  const { args } = await withFlags(...flags.split(" "));
  const hosts = ["example.com", "a.example.com", "b.example.com", "example.org", "a.example.org"];
  expect(hosts.filter((hostname) => args.filter({ hostname }))).toEqual(kept);
});

test.each([
  [[], "LoadBalancer", [], ["web.shop.example.com", "blue-.example.com"]],
  [[], "LoadBalancer", ["spec", "annotated"], ["spec", "annotated"]],
  [[], undefined, [], []],
  [["--combine-fqdn-annotation"], "NodePort", ["spec"], ["spec", "web.shop.example.com", "blue-.example.com"]],
  [["--ignore-hostname-annotation"], "NodePort", ["spec", "annotated"], ["spec"]],
  [["--service-type-filter=LoadBalancer"], "NodePort", ["spec"], []],
])("a template with %j gives a Service of type %s that has %j its names", async (flags, type, found, names) => {
  const template =
    '{{.Name}}.{{ .ObjectMeta.Namespace }}.example.com, {{index .Labels "a/b"}}-{{.Labels.c}}.example.com';
  const { args } = await withFlags(`--fqdn-template=${template}`, ...flags);
  const metadata = { name: "web", namespace: "shop", labels: { "a/b": "blue" }, annotations: {} };
  expect(args.mapHostnames({ kind: "Service", metadata, spec: { type } }, found, found.slice(0, 1))).toEqual(names);
});

test.each([
  ["an empty file", "", "neither a Deployment of external-dns nor its chart's values"],
  ["another Deployment", deployment([], { name: "web" }), "neither a Deployment"],
  ["broken YAML", "a: 1\nb: [\n", "line 3: It is not valid YAML"],
  ["tabs", "aws:\n\tzoneType: public", "line 2: It is not valid YAML or JSON (TAB_AS_INDENT). Indent with spaces"],
  ["a no-break space", "policy: sync\naws:\n  zoneType:\u00a0public", "line 3: Put plain spaces"],
  ["a mistyped policy", "policy: Sync", "--policy: It must be sync"],
  ["joined files", "policy: sync\npolicy: sync", "line 2: A key is given twice"],
  ["a bare wildcard", "domainFilters:\n- *.example.com", "line 2: Put a value that starts with * in quotes"],
  ["many aliases", `a: &a 1\nb: [${"*a,".repeat(101)}]`, "The limit is 100 YAML aliases"],
  ["a large file", "#".repeat(2 ** 22 + 1), "over 4 MiB"],
  ["another provider", { provider: "google" }, "--provider is not aws"],
  ["no known source", deployment(["--source=pod"]), "No --source is one that KubernetesDns reads"],
  [
    "a shell",
    deployment(["external-dns --once"], { command: ["sh", "-c"] }),
    "Argument 1 of external-dns is not a flag",
  ],
  ["an unknown variable", deployment([...BASE, "--txt-owner-id=$(ID)"]), "--txt-owner-id comes from outside the file"],
  ["a placeholder", { txtOwnerId: "${cluster}" }, "--txt-owner-id comes from outside the file"],
  ["the release's namespace", { namespaced: true, policy: "sync" }, "remove namespaced and add --namespace"],
  ["a number that Helm rewrites", "txtOwnerId: 123456789012", "txtOwnerId is not text. Put it in quotes"],
  ["a date", "txtOwnerId: 2024-01-01", "txtOwnerId is not text"],
  ["a list that holds itself", "sources: &a [*a]", "line 1: A YAML alias lies inside its own anchor"],
  ["a bad domain", { domainFilters: ["a.com,b.com"] }, '--domain-filter: "a.com,b.com" is not a DNS name'],
  ["a switch that is neither on nor off", deployment([...BASE, "--aws-prefer-cname=yes"]), "must be true or false"],
  ["a placeholder for a map", { policy: "sync", aws: "${aws}" }, "The value of aws comes from outside"],
  ["a placeholder for a switch", { policy: "sync", namespaced: "${own}" }, "namespaced comes from outside"],
  ["a placeholder for variables", { policy: "sync", env: "${env}" }, "`name` comes from outside"],
  ["a placeholder for flags", deployment([...BASE, "--events", "${more}"]), "comes from outside"],
  ["a placeholder in a pattern", deployment([...BASE, "--regex-domain-filter=${zone}$"]), "comes from outside"],
  ["a placeholder in a template", deployment([...BASE, "--fqdn-template={{.Name}}.{{ zone }}"]), "comes from outside"],
  ["a placeholder for the values", argo({ values: "${values}" }), "In `values`: It is one text"],
  ["joined values", argo({ values: "policy: sync\n---\ntxtOwnerId: a" }), "In `values`: It has several documents"],
  ...["{{ .Values.id }}", "!Ref Cluster", "#@ data.values.id", "#{Cluster}", "a\n{% if b %}"].map((value) => [
    `the bare placeholder ${value}`,
    `policy: sync\ntxtOwnerId: ${value}\nregistry: txt`,
    "It has a placeholder of a template",
  ]),
  ...["{{ id }}", "{{id}}", "$ID", "<%= id %>", "%{id}", "<id>", "<path:a#b>", "__ID__", "@id@", "%ID%", "((id))"]
    .concat("[[ .id ]]", "{id}", "#{id}", "%(id)s", "ENC[AES256_GCM,data:a]", "ref+vault://a")
    .map((value) => [`the placeholder ${value}`, { txtOwnerId: `k8s-${value}` }, "--txt-owner-id comes from outside"]),
  ["a bad selector", { annotationFilter: "a in b" }, "--annotation-filter: "],
])("%s is refused", async (_, input, message) => {
  expect(await run(input)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});
