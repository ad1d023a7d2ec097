export interface DueJob {
  readonly id: string;
  readonly schedule: string;
  /** When it fell due. */
  readonly due: Date;
}

export interface JobBoard {
  due(now: Date): Promise<readonly DueJob[]>;
  /** Moves the job on to `next`. True for exactly one caller, however many processes try. */
  claim(job: DueJob, next: Date | null): Promise<boolean>;
  /** Scans the job's target and records the run. */
  run(job: DueJob): Promise<void>;
}

export interface Scheduler {
  start(board: JobBoard): void;
  /** Resolves once the runs under way have ended. */
  stop(): Promise<void>;
  /** Null when the expression never comes round again. Throws, with the reason, when it is invalid. */
  next(expression: string, after: Date): Date | null;
}
