/** An error as AWS reports it: `name` is the code and `message` the text on the wire. */
export class AwsError extends Error {
  constructor(
    code: string,
    message: string,
    readonly status: number = 400,
  ) {
    super(message);
    this.name = code;
  }
}

export function invalidInput(message: string): AwsError {
  return new AwsError("InvalidInput", message);
}

/** Route 53 puts all of a batch's messages into one bracketed string, even a single one. */
export function invalidChangeBatch(messages: readonly string[]): AwsError {
  return new AwsError("InvalidChangeBatch", `[${messages.join(", ")}]`);
}

export function priorRequestNotComplete(): AwsError {
  return new AwsError(
    "PriorRequestNotComplete",
    "The request was rejected because Route 53 was still processing a prior request.",
  );
}

export function accessDenied(callerArn: string, action: string, resource: string): AwsError {
  return new AwsError(
    "AccessDenied",
    `User: ${callerArn} is not authorized to perform: ${action} on resource: ${resource}`,
    403,
  );
}
