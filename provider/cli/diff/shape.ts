// The shape of a record in a preview, as far as a review relies on it. Its values are not judged.
import { z } from "zod";
import { ENGINE_UNKNOWN } from "../../dns/unknown";
import { stackIdOf } from "../../lifecycle/inputs";
import { HIDDEN } from "../../inspect/placeholders";
import { contextSchema, recordsFit, resourceSchema } from "../../inspect/stored-resource";

const text = z.string();

/** An unknown or a secret is a string, in the place of anything. */
const orHidden = (schema: z.ZodType): z.ZodType => z.union([z.enum([HIDDEN, ENGINE_UNKNOWN]), schema]).optional();
const fields = (shape: z.ZodRawShape): z.ZodType => orHidden(z.object(shape));
const list = orHidden(z.array(text));

const account = fields({ roles: orHidden(z.array(z.object({ roleArn: text }))), assumeRole: fields({}) });

const inputs = z.object({
  name: text.optional(),
  type: text.optional(),
  owner: text.optional(),
  values: list,
  targets: list,
  ttl: orHidden(z.number().nonnegative()),
  alias: fields({ dnsName: text }),
  routing: fields({ setIdentifier: text, healthCheckId: text.optional() }),
  healthCheck: fields({}),
  __checkZones: list,
  whenEmpty: text.or(fields({ cname: text })),
  adopt: orHidden(z.union([z.boolean(), z.object({ from: text.optional() })])),
  zone: text.or(fields({ id: text.optional(), name: text.optional(), tags: fields({}), aws: account })),
  aws: account,
  __aws: account,
  __hold: fields({ type: text.optional(), setIdentifier: text.optional() }),
  __context: contextSchema.optional(),
});

const zone = z.object({ id: text, name: text });
const state = fields({ version: z.number(), token: text, zone, connection: z.object({}).and(account), written: list });
const outputs = inputs.extend({ zoneId: text.optional(), __state: state });

export const shownResource = resourceSchema
  .extend({ provider: text.optional() })
  .superRefine(recordsFit(z.object({ inputs, outputs })))
  // A provider's reference is its URN and its id.
  .transform(({ provider, ...rest }) => ({ ...rest, stackId: provider && stackIdOf(provider.replace(/.*::/, "")) }));
