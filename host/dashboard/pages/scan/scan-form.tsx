import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useAction } from '../../api/use-action.js';
import { Button } from '../../components/button.js';
import { Check } from '../../components/field.js';
import { Failure } from '../../components/states.js';
import { useKept } from './use-kept.js';

export type Choices = Record<'use_urls' | 'use_llm', boolean>;

interface ScanFormProps {
  readonly action: string;
  onScan(choices: Choices): Promise<void>;
  readonly children: ComponentChildren;
}

export function ScanForm({ action, onScan, children }: ScanFormProps) {
  const [choices, setChoices] = useKept<Choices>('choices', { use_urls: true, use_llm: true });
  const { busy, error, run } = useAction();
  const submit = (event: Event) => {
    event.preventDefault();
    run(() => onScan(choices));
  };
  return (
    <form class="stack" onSubmit={submit}>
      {children}
      <div class="row switches">
        <Button type="submit" kind="primary" busy={busy}>
          {action}
        </Button>
        <Check
          label="Fetch its links"
          checked={choices.use_urls}
          onChange={(use_urls) => setChoices({ ...choices, use_urls })}
        />
        <Check
          label="Ask the model, if the server has one"
          checked={choices.use_llm}
          onChange={(use_llm) => setChoices({ ...choices, use_llm })}
        />
        <span class="muted" role="status">
          {busy && 'Scanning…'}
        </span>
      </div>
      <Failure error={error} />
    </form>
  );
}

/** It appears below the form, so it takes the focus and comes into view. */
export function ResultHeading({ children }: { children: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    heading.current?.focus({ preventScroll: true });
    heading.current?.scrollIntoView();
  }, []);
  return (
    <h2 ref={heading} class="result" tabIndex={-1}>
      {children}
    </h2>
  );
}
