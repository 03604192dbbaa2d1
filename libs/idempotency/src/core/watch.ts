import { AsyncLocalStorage } from 'node:async_hooks';
import { ignoringOuterSuppression, type RequestGate } from './requests';

/** Sees what running code does that no rollback undoes. */
export interface EffectWatch {
  /** For a request that is being made. Nothing lets it pass. */
  gate(): RequestGate | undefined;
  readonly watchesWrites: boolean;
  /** Resolves when a write may commit. */
  beforeWrite(): Promise<void>;
}

/** The watch over the running code. The `pg` connection and the HTTP clients ask it. */
export const effectWatch = new AsyncLocalStorage<EffectWatch>();

/** Runs the application's code under a watch. */
export function underWatch<T>(watch: EffectWatch, run: () => T): T {
  return effectWatch.run(watch, ignoringOuterSuppression<T>, run);
}

/** The gate for a request that the calling code makes. */
export function gateOfCaller(): RequestGate | undefined {
  return effectWatch.getStore()?.gate();
}
