// Prints the CPU seconds that declaring and synthesizing take, without loading. Arguments: a dimension, its size, and
// the folder to write to.
import { App } from 'cdk8s';
import { DIMENSIONS } from '../dimensions';

const [name, size, outdir] = process.argv.slice(2);
const start = process.cpuUsage();
const app = new App({ outdir });
DIMENSIONS[name].declare(app, Number(size));
app.synth();
const { user, system } = process.cpuUsage(start);
console.log((user + system) / 1e6);
