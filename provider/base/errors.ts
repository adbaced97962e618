/** A failure that the user can fix. Its message is all they need, so it carries no stack trace. */
export class UserError extends Error {
  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    // Pulumi prints the stack of whatever a program or a provider throws.
    this.stack = message;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Text from a zone or a cluster, with nothing in it that a terminal would act on, nor Pulumi's markup, `<{%...%}>`. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|(?<=<)\{(?=%)/gu,
    (char) => `\\u{${(char.codePointAt(0) ?? 0).toString(16)}}`,
  );
}

export function quoted(text: string): string {
  return `"${printable(text)}"`;
}

/** What a `UserError` says. Any other error is a fault of ours, and is thrown again. */
export function reasonOf(error: unknown): string {
  if (error instanceof UserError) return error.message;
  throw error;
}

/** The result of `parse`, or undefined where it rejects its input. */
export function unlessInvalid<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
