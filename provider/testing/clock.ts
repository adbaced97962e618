/** Never negative: the clock can step back, as it does when a test stops faking it. */
export function msSince(time: number): number {
  return Math.max(0, Date.now() - time);
}
