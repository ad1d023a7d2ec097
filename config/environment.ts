export type Environment = Readonly<Record<string, string | undefined>>;

export function wantsColour(stream: { readonly isTTY?: boolean }, env: Environment = process.env): boolean {
  return stream.isTTY === true && !env.NO_COLOR && env.TERM !== 'dumb';
}
