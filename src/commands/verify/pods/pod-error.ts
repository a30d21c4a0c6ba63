import { Interrupted, Reply } from '../../../kube/live/kubectl';
import { ListError } from '../../../kube/live/list';
import { Verdict } from '../../../readings/proof/results';

/** Why a check could not get far enough to tell. */
export class PodError extends Error {}

export function refusal(action: string, { reason, error }: Reply): PodError {
  const isPermission = reason === 'Forbidden' && /cannot \w+ resource/.test(error);
  return new PodError(isPermission ? `missing permission: ${action} (${error})` : `cannot ${action}: ${error}`);
}

/** Gives back an error that only stops one check, and throws any other. */
export function asPodError(error: unknown): PodError {
  if (error instanceof PodError || error instanceof ListError || error instanceof Interrupted) {
    return new PodError(error.message);
  }
  throw error;
}

export async function attempt(check: () => Verdict | Promise<Verdict>): Promise<Verdict> {
  try {
    return await check();
  } catch (error) {
    return { status: 'unknown', detail: asPodError(error).message };
  }
}
