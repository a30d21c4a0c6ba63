/** Input that the user has to fix. Its message is complete, so it is shown without a stack trace. */
export class InputError extends Error {
  public readonly name = 'InputError';
}
