/** Answers that are asked for once, and shared. A failure is not kept. */
export class Answers {
  private readonly answers = new Map<string, Promise<unknown>>();

  get<T>(key: string, ask: () => Promise<T>): Promise<T> {
    const known = this.answers.get(key) as Promise<T> | undefined;
    if (known) return known;
    const answer = ask();
    this.answers.set(key, answer);
    answer.catch(() => this.answers.delete(key));
    return answer;
  }

  get isEmpty(): boolean {
    return this.answers.size === 0;
  }
}
