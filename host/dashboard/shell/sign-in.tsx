import { useState } from 'preact/hooks';
import { useAction } from '../api/use-action.js';
import { Button } from '../components/button.js';
import { Field } from '../components/field.js';
import { Page } from '../components/page.js';
import { Failure } from '../components/states.js';
import { signIn } from './session.js';

export function SignIn({ refusal }: { refusal?: Error }) {
  const [key, setKey] = useState('');
  const { busy, error, run } = useAction();
  const submit = (event: Event) => {
    event.preventDefault();
    run(() => signIn(key.trim()));
  };
  return (
    <div class="narrow">
      <Page title="Sign in">
        <form class="stack" onSubmit={submit}>
          <Field label="API key" hint="It is kept until you close this tab. An admin can make you one under Keys.">
            <input
              type="password"
              required
              pattern=".*\S.*"
              autocomplete="off"
              value={key}
              onInput={(event) => setKey(event.currentTarget.value)}
            />
          </Field>
          <Failure error={busy ? undefined : (error ?? refusal)} />
          <div>
            <Button type="submit" kind="primary" busy={busy}>
              Sign in
            </Button>
          </div>
        </form>
      </Page>
    </div>
  );
}
