import { ProcessSet } from './processes';

export default (): Promise<void> => ProcessSet.stopAll();
