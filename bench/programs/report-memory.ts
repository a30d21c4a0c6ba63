// Preloaded into each measured Node process.
import { writeSync } from 'fs';

process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));
