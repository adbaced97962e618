// State that is imported into another backend under the same name looks just like the original, and shares its tokens.
// An export leaves the stack's history behind, though. So a record notes in which backend it was written, and when.
// Another URL alone proves nothing, since one backend may be reached by many paths.
import { resourceHash } from "./inputs";
import type { Outputs } from "./state";

interface PastRun {
  readonly startTime: Date;
  readonly endTime?: Date;
}

/** Each answer is undefined if it cannot be had. */
export interface Backend {
  url(): Promise<string | undefined>;
  history(stack: string): Promise<readonly PastRun[] | undefined>;
}

const secondsOf = (date: Date): number => Math.floor(date.getTime() / 1000);

/** A URL's user and query may hold a password. */
const digestOf = (url: string): string => resourceHash(url.replace(/(?<=\/\/)[^/]*@|\?.*/g, "")).slice(0, 6);

export class Home {
  private digest?: Promise<string | undefined>;
  private history?: ReturnType<Backend["history"]>;

  constructor(private readonly backend?: Backend) {}

  /** The `State.home` of a record that is written now. */
  async stamp(): Promise<string | undefined> {
    const here = await this.here();
    return here && `${here}@${secondsOf(new Date())}`;
  }

  /** The outputs, with `State.importedTo` if no run of this backend can have written them. */
  async judged(stored: Outputs): Promise<Outputs> {
    const [there, time] = stored.__state.home?.split("@") ?? [];
    const here = there && (await this.here());
    if (!here || here === there) return stored;
    const runs = (await (this.history ??= this.backend?.history(stored.__context.defaultOwner))) ?? [];
    const wroteIt = ({ startTime, endTime = startTime }: PastRun): boolean =>
      secondsOf(startTime) <= Number(time) && Number(time) <= secondsOf(endTime);
    return runs.some(wroteIt) ? stored : { ...stored, __state: { ...stored.__state, importedTo: here } };
  }

  private async here(): Promise<string | undefined> {
    return (this.digest ??= this.backend?.url().then((url) => url && digestOf(url)));
  }
}
