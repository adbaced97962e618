// Records have their warnings one by one. To say one cause once, they are held until the last record has had its own.
import * as pulumi from "@pulumi/pulumi";

export class HeldWarnings<T> {
  private readonly causes = new Set<string>();
  private readonly held: T[] = [];
  private awaited = 0;

  constructor(
    private readonly causeOf: (warning: T) => string,
    private readonly say: (warnings: readonly T[]) => void,
  ) {}

  async add(coming: Promise<readonly T[]>): Promise<void> {
    this.awaited++;
    try {
      const warnings = await coming;
      // An `up` that fails may never reach its last record, so the first of each cause does not wait.
      const isUrgent = (warning: T): boolean => !pulumi.runtime.isDryRun() && !this.causes.has(this.causeOf(warning));
      const urgent = warnings.filter(isUrgent);
      for (const warning of urgent) this.causes.add(this.causeOf(warning));
      this.say(urgent);
      this.held.push(...warnings.filter((warning) => !urgent.includes(warning)));
    } finally {
      if (--this.awaited === 0) this.say(this.held.splice(0));
    }
  }
}
