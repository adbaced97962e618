#!/usr/bin/env node
// A stand-in for the AWS provider plugin, so that @pulumi/aws classes run against the emulator. It accepts any
// configuration, and follows its Route 53 endpoint, its keys and its first role.
//
// A `route53.Record` is written as the real provider writes it: CREATE, or UPSERT with `allowOverwrite`. Like that one,
// it deletes whatever stands under its name, type and set identifier, whoever wrote it.
// Any other resource echoes its inputs, with the JSON in its tag "stand-in/outputs" as further outputs.
const load = (name) => require(require.resolve(name, { paths: [process.cwd(), __dirname] }));
const { isDeepStrictEqual } = require("node:util");
const pulumi = load("@pulumi/pulumi");

const isRecord = (urn) => /(::|\$)aws:route53\/record:Record::/.test(urn);
const isText = (type) => type === "TXT" || type === "SPF";
const bare = (name) => name.toLowerCase().replace(/\.$/, "").replace("\\052", "*");

// The SDK's server keeps a provider's configuration to itself.
let config = {};
const { prototype: server } = load("@grpc/grpc-js").Server;
const { addService } = server;
server.addService = function (definition, service) {
  service.configure = (call, callback) => {
    const settings = Object.entries(call.request.getArgs()?.toJavaScript() ?? {});
    config = Object.fromEntries(settings.map(([key, value]) => [key, pulumi.runtime.unwrapRpcSecret(value)]));
    callback(undefined, new (load("@pulumi/pulumi/proto/provider_pb").ConfigureResponse)());
  };
  addService.call(this, definition, service);
};

let client;
function route53() {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const { accessKey: accessKeyId, secretKey: secretAccessKey } = config;
  const first = (list = []) => (typeof list === "string" ? JSON.parse(list) : list)[0];
  const [endpoint, role] = [first(config.endpoints)?.route53, first(config.assumeRoles)];
  const keys = accessKeyId && { accessKeyId, secretAccessKey };
  const params = role && { RoleArn: role.roleArn, ExternalId: role.externalId };
  const credentials = params
    ? load("@aws-sdk/credential-providers").fromTemporaryCredentials({ masterCredentials: keys, params })
    : keys;
  return (client ??= new (load("@aws-sdk/client-route-53").Route53)({ endpoint, credentials, maxAttempts: 25 }));
}

const zones = new Map();
async function fqdnOf({ zoneId, name }) {
  if (!zones.has(zoneId)) zones.set(zoneId, route53().getHostedZone({ Id: zoneId }));
  const zone = bare((await zones.get(zoneId)).HostedZone.Name);
  return bare(name).endsWith(zone) ? bare(name) : [bare(name), zone].filter(Boolean).join(".");
}

async function recordSetOf(props) {
  const [alias, place] = [props.aliases?.[0], props.geolocationRoutingPolicies?.[0]];
  const { geoproximityRoutingPolicy: near, cidrRoutingPolicy: cidr } = props;
  const point = near?.coordinates?.[0];
  return {
    Name: await fqdnOf(props),
    Type: props.type,
    TTL: props.ttl,
    ResourceRecords: props.records?.map((text) => ({ Value: isText(props.type) ? `"${text}"` : text })),
    AliasTarget: alias && {
      DNSName: alias.name,
      HostedZoneId: alias.zoneId,
      EvaluateTargetHealth: alias.evaluateTargetHealth,
    },
    SetIdentifier: props.setIdentifier,
    HealthCheckId: props.healthCheckId,
    Weight: props.weightedRoutingPolicies?.[0].weight,
    Region: props.latencyRoutingPolicies?.[0].region,
    Failover: props.failoverRoutingPolicies?.[0].type,
    MultiValueAnswer: props.multivalueAnswerRoutingPolicy || undefined,
    GeoLocation: place && {
      ContinentCode: place.continent,
      CountryCode: place.country,
      SubdivisionCode: place.subdivision,
    },
    GeoProximityLocation: near && {
      AWSRegion: near.awsRegion,
      LocalZoneGroup: near.localZoneGroup,
      Bias: near.bias,
      Coordinates: point && { Latitude: point.latitude, Longitude: point.longitude },
    },
    CidrRoutingConfig: cidr && { CollectionId: cidr.collectionId, LocationName: cidr.locationName },
  };
}

function change({ zoneId }, Action, ResourceRecordSet) {
  const ChangeBatch = { Changes: [{ Action, ResourceRecordSet }] };
  return route53().changeResourceRecordSets({ HostedZoneId: zoneId, ChangeBatch });
}

async function liveSet({ zoneId, fqdn, type, setIdentifier }) {
  const start = { HostedZoneId: zoneId, StartRecordName: fqdn, StartRecordType: type };
  const { ResourceRecordSets: sets } = await route53().listResourceRecordSets(start);
  return sets.find(
    (set) => bare(set.Name) === fqdn && set.Type === type && (set.SetIdentifier ?? "") === setIdentifier,
  );
}

/** The real provider stores an empty value for what is not set. */
const UNSET = { aliases: [], records: null, ttl: 0, setIdentifier: "", healthCheckId: "" };

async function write(urn, inputs, action) {
  if (!isRecord(urn)) return { ...inputs, ...JSON.parse(inputs.tags?.["stand-in/outputs"] ?? "{}") };
  await change(inputs, inputs.allowOverwrite ? "UPSERT" : action, await recordSetOf(inputs));
  const derived = { name: bare(inputs.name), fqdn: await fqdnOf(inputs) };
  return { ...UNSET, multivalueAnswerRoutingPolicy: false, ...inputs, ...derived };
}

pulumi.provider.main(
  {
    version: load("@pulumi/aws/package.json").version,
    async diff(_id, urn, olds, news) {
      const now = isRecord(urn) ? { ...news, name: bare(news.name) } : news;
      const changed = Object.keys(now).filter((key) => !isDeepStrictEqual(olds[key], now[key]));
      const replaces = changed.filter(
        (key) => isRecord(urn) && ["zoneId", "name", "type", "setIdentifier"].includes(key),
      );
      return { changes: changed.length > 0, replaces, deleteBeforeReplace: replaces.length > 0 };
    },
    async create(urn, inputs) {
      const { zoneId, name, type, setIdentifier } = inputs;
      const parts = isRecord(urn)
        ? [zoneId, name, type, ...(setIdentifier ? [setIdentifier] : [])]
        : urn.split("::").slice(-1);
      return { id: parts.join("_"), outs: await write(urn, inputs, "CREATE") };
    },
    update: async (_id, urn, _olds, news) => ({ outs: await write(urn, news, "UPSERT") }),
    async read(id, urn, props) {
      if (!isRecord(urn)) return { id, props };
      const set = await liveSet(props);
      if (!set?.ResourceRecords?.length) return set ? { id, props } : {};
      const records = set.ResourceRecords.map(({ Value }) => (isText(set.Type) ? Value.slice(1, -1) : Value));
      const live = { ...props, records, ttl: set.TTL };
      return { id, props: live, inputs: JSON.parse(JSON.stringify({ ...live, fqdn: undefined })) };
    },
    async delete(_id, urn, props) {
      const set = isRecord(urn) && (await liveSet(props));
      if (set) await change(props, "DELETE", set);
    },
  },
  process.argv.slice(2),
);
