import { useState } from 'preact/hooks';

/** The texts of a form. Spread `bind(name)` on an input, a select or a textarea. */
export function useForm<Name extends string>(initial: Record<Name, string>) {
  const [values, setValues] = useState(initial);
  const set = (name: Name, value: string) => setValues((before) => ({ ...before, [name]: value }));
  const bind = (name: Name) => ({
    value: values[name],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => set(name, currentTarget.value),
  });
  return { values, set, bind };
}
