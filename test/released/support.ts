import { join } from 'path';
import { DECLARATIONS } from './declarations';

export const NAMES = Object.keys(DECLARATIONS) as Array<keyof typeof DECLARATIONS>;

/** A file that release 0.1.0 wrote. Never write one again: users have files like these. */
export const releasedFile = (name: string, suffix = 'k8s.yaml') => join(__dirname, '0.1.0', `${name}.${suffix}`);
