// Every wait ends: how long each may take, and the one way to cut one short.
import { quoted, UserError } from "./errors";

function milliseconds(variable: string, defaultSeconds: number): number {
  const text = process.env[variable];
  if (!text) return defaultSeconds * 1000;
  const seconds = Number(text);
  if (seconds > 0 && seconds <= 86_400) return Math.ceil(seconds * 1000);
  throw new UserError(`${variable} is ${quoted(text)}. Set it to a number of seconds, such as ${defaultSeconds}.`);
}

/** How long one call may take with its retries, and how long a write may keep losing races. */
export const callDeadlineMs = (): number => milliseconds("KUBE_ROUTE53_TIMEOUT", 120);

export const syncDeadlineMs = (): number => milliseconds("KUBE_ROUTE53_SYNC_TIMEOUT", 600);

/** How long a run of the watcher may go without finishing a step. A large stack takes longer, but never falls silent. */
export const runDeadlineMs = (): number => milliseconds("KUBE_ROUTE53_RUN_TIMEOUT", 300);

/** A preview can do without the live zone, so it does not wait as long. */
export const previewDeadlineMs = (): number => Math.min(15_000, callDeadlineMs());

/** The result of `work`, or the error of `late` after `ms`. The signal then aborts, but `work` need not heed it. */
export async function within<T>(ms: number, work: (signal: AbortSignal) => Promise<T>, late: () => Error): Promise<T> {
  const abort = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const expired = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      reject(late());
      abort.abort();
    }, ms);
  });
  try {
    return await Promise.race([work(abort.signal), expired]);
  } finally {
    clearTimeout(timer);
  }
}
