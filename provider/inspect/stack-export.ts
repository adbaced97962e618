// What the output of `pulumi stack export` says of a stack's claims.
import { z } from "zod";
import { quoted, UserError } from "../base/errors";
import { describeZone, type Zone } from "../dns/zone";
import { resourceHash, stackIdOf, type Inputs } from "../lifecycle/inputs";
import type { Outputs } from "../lifecycle/state";
import { stackIdIn, urnHashOf, type Claim } from "../ownership/claim";
import { contextSchema, isRecord, parseUrn, recordsFit, resourceSchema, type StoredResource } from "./stored-resource";

const exportedResource = resourceSchema.superRefine(
  recordsFit(z.object({ inputs: z.object({ __context: contextSchema.optional() }) })),
);

const schema = z.object({
  version: z.number(),
  deployment: z.object({
    resources: z.array(exportedResource).default([]),
    pending_operations: z.array(z.object({ resource: resourceSchema })).default([]),
  }),
});

export const STACK_EXPORT = { command: "pulumi stack export", schema };

const PROVIDER_TYPE = "pulumi:providers:pulumi-nodejs";

const contextOf = ({ inputs }: StoredResource): Partial<Inputs["__context"]> => inputs.__context ?? {};

/** An export holds a secret as an object, so only a string is known. */
const plainly = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

const ownerOf = (record: StoredResource): string | undefined =>
  plainly(record.inputs.owner ?? contextOf(record).defaultOwner);

export class StackExport {
  /** `<project>/<stack>`. An export does not name the organization. */
  readonly stack: string;
  private readonly records: readonly StoredResource[];
  private readonly tokens: ReadonlySet<string | undefined>;
  private readonly names = new Map<string, string | undefined>();
  private readonly stackIds: readonly string[];
  private readonly owners: ReadonlySet<string | undefined>;

  constructor({ deployment: { resources } }: z.infer<typeof schema>) {
    if (!resources[0]) {
      throw new UserError(
        "The export has no resources, so it does not say which stack it is of. If that stack is destroyed, all its " +
          "records are left over: leave out --state.",
      );
    }
    const { project, stack } = parseUrn(resources[0].urn);
    this.stack = `${project}/${stack}`;
    this.records = resources.filter(isRecord);
    const providers = resources.filter(({ urn }) => parseUrn(urn).type === PROVIDER_TYPE);
    this.stackIds = providers.flatMap(({ id }) => (id ? stackIdOf(id) : []));
    // The id is in the clear even where `__state` is not. It is the token, unless the stack was renamed or copied.
    this.tokens = new Set(this.records.map(({ id, outputs }) => (outputs as Partial<Outputs>).__state?.token ?? id));
    this.owners = new Set(this.records.flatMap((record) => [ownerOf(record), contextOf(record).defaultOwner]));
    for (const record of this.records) {
      this.names.set(resourceHash(contextOf(record).urn ?? record.urn), plainly(record.inputs.name));
    }
  }

  /**
   * Whether a resource holds the claim, or will in its next update, as after a replacement that was killed. One of
   * another stack of the same name counts as held: this export says nothing of it.
   */
  holds(claim: Claim, name: string): boolean {
    const [resource, stackId] = [urnHashOf(claim), stackIdIn(claim)];
    if (stackId !== undefined && !this.stackIds.includes(stackId)) return true;
    const declared = this.names.get(resource);
    return this.tokens.has(claim.token) || (this.names.has(resource) && (declared ?? name) === name);
  }

  /** Whether the stack writes as this owner. `claims` are the zone's, which give away an owner that is a secret. */
  writesAs(owner: string, claims: readonly Claim[]): boolean {
    if (this.records.length === 0) return owner.slice(owner.indexOf("/") + 1) === this.stack;
    return this.owners.has(owner) || claims.some((claim) => claim.owner === owner && this.tokens.has(claim.token));
  }

  /** Throws where calling the owner's other claims orphaned would be a mistake. */
  assertIsOf(owner: string, zone: Zone, claims: readonly Claim[]): void {
    const fix =
      "Nothing was changed. Export the right stack, or leave out --state to release all of the owner's records.";
    if (!this.writesAs(owner, claims)) {
      throw new UserError(`The export is of the stack ${this.stack}, which is not the owner ${quoted(owner)}.\n${fix}`);
    }
    const own = claims.filter((claim) => claim.owner === owner);
    const published = this.records.filter(
      ({ outputs }) => outputs.zoneId === zone.id && outputs.status === "published",
    );
    const expected = published.some((record) => ownerOf(record) === owner);
    const isKnown = own.some((claim) => this.tokens.has(claim.token) || this.names.has(urnHashOf(claim)));
    if (expected && own.length > 0 && !isKnown) {
      throw new UserError(
        `The export has records in ${describeZone(zone)}, but none of those that ${quoted(owner)} owns there. ` +
          `It is out of date, or of another stack of the same name.\n${fix}`,
      );
    }
  }
}
