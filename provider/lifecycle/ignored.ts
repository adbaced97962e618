// `ignoreChanges` for a `route53.Record`. The engine would look for each path in the old inputs, which on the day of
// the move are still the AWS resource's, and have other names.
import { defined } from "../dns/schema";
import { UNKNOWN } from "../dns/unknown";

type Fields = Readonly<Record<string, unknown>> | undefined;

function withOldValue(olds: unknown, news: unknown, [key, ...rest]: readonly string[]): unknown {
  if (key === undefined) return olds;
  if (news === UNKNOWN || news == null) return news;
  return defined({ ...news, [key]: withOldValue((olds as Fields)?.[key], (news as Fields)?.[key], rest) });
}

export function withIgnoredKept<T extends object>(olds: object, news: T, paths: readonly string[]): T {
  return paths.reduce((inputs, path) => withOldValue(olds, inputs, path.split(".")) as T, news);
}
