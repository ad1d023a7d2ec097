import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from './button.js';

const STEP = 100;

interface MoreProps<Item> {
  readonly items: readonly Item[];
  /** How many are drawn before the reader asks for more. */
  readonly first: number;
  children(shown: readonly Item[]): ComponentChildren;
}

/** A skill decides how long its lists are, so none is drawn whole. */
export function More<Item>({ items, first, children }: MoreProps<Item>) {
  const [count, setCount] = useState(first);
  const left = items.length - count;
  return (
    <>
      {children(items.slice(0, count))}
      {left > 0 && (
        <div class="more">
          <Button onClick={() => setCount(count + STEP)}>
            {left > STEP ? `Show ${STEP} more of ${left.toLocaleString()}` : `Show ${left} more`}
          </Button>
        </div>
      )}
    </>
  );
}
