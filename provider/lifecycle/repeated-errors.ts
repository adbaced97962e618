// The engine prints an error for each resource that fails, so one cause would fill the screen hundreds of times.
import { FEW } from "../base/alike";
import { UserError } from "../base/errors";
import type { RecordProvider } from "./record-provider";

export function withCausesToldOnce(provider: RecordProvider): RecordProvider {
  const namesByCause = new Map<string, string[]>();

  function abridge(error: unknown): never {
    // One with `properties` also tells the engine what to keep in state.
    if (!(error instanceof UserError) || "properties" in error) throw error;
    const [, name, cause] = /^(\S+): (.*)$/s.exec(error.message) ?? [];
    if (!name || !cause) throw error;
    const names = namesByCause.get(cause) ?? [];
    if (names.length === FEW)
      throw new UserError(`${name}: It failed as ${names[0]} did, whose error says what to do.`);
    namesByCause.set(cause, [...names, name]);
    throw error;
  }

  return {
    ...provider,
    create: (news) => provider.create(news).catch(abridge),
    read: (id, props) => provider.read(id, props).catch(abridge),
    update: (id, olds, news) => provider.update(id, olds, news).catch(abridge),
    delete: (id, props) => provider.delete(id, props).catch(abridge),
  };
}
