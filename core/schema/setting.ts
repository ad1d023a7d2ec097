/** The JSON Schema of one setting, with some keywords of our own. */
export interface Setting<Value> {
  readonly type: 'integer' | 'number' | 'boolean' | 'string' | 'array';
  readonly default: Value;
  readonly description: string;
  /** The environment variable that sets it. */
  readonly env: `SVC_${string}`;
  /** Its value is never printed. */
  readonly secret?: true;
  /** It decides where the secret with this key, in the same section, is sent. So an untrusted file may not set it. */
  readonly receives?: string;
  /** Those of its choices that run a program as the user. So an untrusted file may not make them. */
  readonly runs?: readonly string[];
  /** It holds HTTP or HTTPS addresses. */
  readonly http?: true;
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly items?: { readonly enum?: readonly string[]; readonly [keyword: string]: unknown };
}

export type Section = Readonly<Record<string, Setting<unknown>>>;
export type Values<Keys> = { readonly [Key in keyof Keys]: Keys[Key] extends Setting<infer Value> ? Value : never };

export const SECONDS = { minimum: 0.001, maximum: 86_400 };
export const FROM_ZERO = { minimum: 0 };

export const closed = <Properties extends object>(properties: Properties) => ({
  type: 'object',
  additionalProperties: false,
  properties,
});

type Variable = Setting<unknown>['env'];
type Range = Pick<Setting<number>, 'minimum' | 'maximum'>;

export function integer(env: Variable, value: number, description: string, range?: Range): Setting<number> {
  return { type: 'integer', env, default: value, description, minimum: 1, ...range };
}

export function decimal(env: Variable, value: number, description: string, range: Range): Setting<number> {
  return { type: 'number', env, default: value, description, ...range };
}

export function flag(env: Variable, description: string, value = false): Setting<boolean> {
  return { type: 'boolean', env, default: value, description };
}

export function text(env: Variable, value: string, description: string): Setting<string> {
  return { type: 'string', env, default: value, description };
}

export function choice<const Choice extends string>(
  env: Variable,
  choices: readonly Choice[],
  value: NoInfer<Choice>,
  description: string,
): Setting<Choice> {
  return { type: 'string', env, enum: choices, default: value, description };
}

export function list<const Item extends string = string>(
  env: Variable,
  value: readonly NoInfer<Item>[],
  description: string,
  choices?: readonly Item[],
): Setting<readonly Item[]> {
  return {
    type: 'array',
    env,
    items: { type: 'string', ...(choices && { enum: choices }) },
    default: value,
    description,
  };
}

export function secret<Value>(setting: Setting<Value>): Setting<Value> {
  return { ...setting, secret: true, ...(setting.items && { items: { ...setting.items, secret: true } }) };
}

export function receiving<Value>(secretKey: string, setting: Setting<Value>): Setting<Value> {
  return { ...setting, receives: secretKey };
}
