export interface DueJob {
  readonly id: string;
  readonly schedule: string;
  /** When it fell due. */
  readonly due: Date;
}

export interface JobBoard {
  due(now: Date): Promise<readonly DueJob[]>;
  /**
   * Claims the job, moves it on to `next`, scans its target and records the run. However many processes try, one gets
   * the claim, and for the others nothing happens.
   */
  run(job: DueJob, next: Date | null): Promise<void>;
}

export interface Scheduler {
  start(board: JobBoard): void;
  /** Resolves once the runs under way have ended. */
  stop(): Promise<void>;
  /** Null when the expression never comes round again. Throws, with the reason, when it is invalid. */
  next(expression: string, after: Date): Date | null;
}
