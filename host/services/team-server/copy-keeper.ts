import { DamagedCopy } from '../../../core/store/copy-file.js';
import { type CopyPosition, START } from '../../../core/team/copy.js';
import { causeOf } from '../../runtime/failure.js';
import { isPartsUpdate, type SkillsAnswer } from './answers.validator.js';
import type { ServerConnection } from './connection.js';
import type { LocalCopy } from './local-copy.js';
import { postSkills } from './send-skills.js';

/** Keeps the copy up with what the server answers. A copy that cannot be kept stops no scan. */
export class CopyKeeper {
  #givenUp = false;

  /** After `patience` seconds, catching up starts no further request. The next time goes on from there. */
  constructor(
    private readonly copy: LocalCopy,
    private readonly server: ServerConnection,
    private readonly patience: number,
    private readonly notify: (notice: string) => void,
  ) {}

  /** To go with a request. Its answer then brings what is new, so a copy that is current costs no request. */
  position(): CopyPosition | undefined {
    if (this.#givenUp) return undefined;
    try {
      return this.copy.position();
    } catch (error) {
      return error instanceof DamagedCopy ? START : this.#giveUp(error);
    }
  }

  async take(answer: SkillsAnswer): Promise<void> {
    if (!this.#givenUp) await this.#catchUp(answer).catch((error: unknown) => this.#giveUp(error));
  }

  async #catchUp(first: SkillsAnswer): Promise<void> {
    const deadline = Date.now() + this.patience * 1000;
    const timeLeft = () => {
      if (Date.now() > deadline) throw new Error('it is large, and the next scan fetches more of it');
      return { timeout: this.patience, waitFor: [] };
    };
    for (let answer = first; ; answer = await postSkills(this.server, [], { copy: this.copy.position() }, timeLeft())) {
      if (!answer.copy) throw new Error('the server gave none');
      this.copy.takeUpdate(answer.copy, answer.intelligence);
      if (!answer.copy.more) break;
    }
    while (this.copy.state().behind) {
      const body = { held: this.copy.digests() };
      this.copy.takeParts(await this.server.ask({ path: '/scan/copy', body, isAnswer: isPartsUpdate, ...timeLeft() }));
    }
  }

  #giveUp(error: unknown): undefined {
    this.#givenUp = true;
    this.notify(`The local copy of ${this.server.address}, for working without it, is not current: ${causeOf(error)}`);
  }
}
