const PART = /(\d+(?:\.\d*)?|\.\d+)\s*(ns|us|µs|ms|s|m|h)\s*/giy;
const MILLISECONDS: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** A duration as Go writes it, such as `1h30m`, rounded down. NaN for other text, and for a fraction of a second. */
export function durationSeconds(text: string): number {
  const parts = [...text.matchAll(PART)];
  if (parts.map(([part]) => part).join("") !== text) return NaN;
  let total = 0;
  for (const [, amount, unit = ""] of parts) total += Number(amount) * (MILLISECONDS[unit.toLowerCase()] ?? NaN);
  return total > 0 && total < 1000 ? NaN : Math.floor(Math.round(total) / 1000);
}
