export type InputFault = 'missing' | 'unparsable' | 'too-large' | 'invalid' | 'conflict';

/** A fault in what the user gave us. Its message is one line that names the cause, shown as it is. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(
    readonly fault: InputFault,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
