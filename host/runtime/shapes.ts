export const text = { type: 'string' };
export const listOf = (items: object) => ({ type: 'array', items });

export const shape = (required: object, optional: object = {}) => ({
  type: 'object',
  required: Object.keys(required),
  properties: { ...required, ...optional },
});
/** For objects whose keys are mostly optional, where a misspelt one would silently do nothing. */
export const closed = (required: object, optional: object) => ({
  ...shape(required, optional),
  additionalProperties: false,
});
