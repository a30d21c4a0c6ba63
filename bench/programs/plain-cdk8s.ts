// Emits finished objects with cdk8s alone. Arguments: a JSON file of them, and the folder to write to.
import { readFileSync } from 'fs';
import { ApiObject, ApiObjectProps, App, Chart } from 'cdk8s';
import 'cdk8s-plus-28';

const app = new App({ outdir: process.argv[3] });
const chart = new Chart(app, 'fleet');
(JSON.parse(readFileSync(process.argv[2], 'utf8')) as ApiObjectProps[]).forEach(
  (object, index) => new ApiObject(chart, `object-${index}`, object),
);
app.synth();
