// Follows docs/tutorial.md in a real shell. As for a reader, the commands are those of the compiled package.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { load, loadAll } from 'js-yaml';
import { startNode, startPlaneForNodes } from './harness';
import { ControlPlane, KubeObject, Stack } from '../cluster/harness';

const ROOT = join(__dirname, '../..');
const blocksOf = (page: string) =>
  [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^```(\w+)\n([^]*?)^```/gm)].map(([, language, text]) => ({
    language,
    text: text.trimEnd(),
  }));
const BLOCKS = blocksOf('docs/tutorial.md');

let plane: ControlPlane;
let folder: string;
let installed = false;

/** Links the app's dependencies to those of this checkout. */
function linkDependencies(): void {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  for (const name of [...Object.keys({ ...dependencies, ...devDependencies }), '.bin/ts-node']) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(name === 'cdk8s-gpu-tenancy' ? ROOT : join(ROOT, 'node_modules', name), link);
  }
  const command = `#!/bin/sh\nexec node '${join(ROOT, 'lib/cli/main.js')}' "$@"\n`;
  writeFileSync(join(folder, 'node_modules/.bin/gpu-tenancy'), command, { mode: 0o755 });
}

/** Creates the operator's namespace and CRDs, and starts the app's nodes as the operator would configure them. */
async function standInForOperator(): Promise<void> {
  const read = (file: string) => readFileSync(join(folder, file), 'utf8');
  const objects = loadAll(read('dist/prod.k8s.yaml')) as KubeObject[];
  const stack = { objects, operatorValues: load(read('operator-values.yaml')) } as Stack;
  await Promise.all([
    plane.createNamespace('gpu-operator'),
    plane.loadCrds(objects),
    startNode(plane, { name: 'h100-1', gpus: 8, product: 'NVIDIA-H100-80GB-HBM3' }, stack),
    startNode(plane, { name: 'l4-1', gpus: 4 }, stack),
  ]);
  installed = true;
}

/** What replaces each `sh` block, by its first two words. Those blocks need the internet. */
const STAND_INS: Record<string, () => unknown> = {
  'npm ci': () => symlinkSync(join(ROOT, 'lib'), join(folder, 'lib')),
  'npm install': linkDependencies,
  'helm repo': standInForOperator,
};

/** Runs one command, and keeps the folder in which it ends. */
function shell(command: string): Promise<{ ok: boolean; output: string }> {
  const home = dirname(plane.kubeconfig);
  const env = {
    PATH: `${plane.binaries}:${process.env.PATH}`,
    HOME: home,
    KUBECONFIG: plane.kubeconfig,
    npm_config_offline: 'true',
    // test/package checks the types of this app.
    TS_NODE_TRANSPILE_ONLY: 'true',
  };
  const script = `exec 2>&1; trap 'printf %s "$PWD" > ~/folder' EXIT; ${command}`;
  return new Promise((resolve) =>
    execFile('bash', ['-c', script], { cwd: folder, env, timeout: 120_000 }, (error, stdout) => {
      folder = readFileSync(join(home, 'folder'), 'utf8');
      resolve({ ok: !error, output: stdout.trim() });
    }),
  );
}

/** Each `...` stands for any text. Where the page shows no output, any will do. */
function patternOf(shown: string): RegExp {
  const parts = (shown || '...').split('...').map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(`^${parts.join('[^]*')}$`);
}

async function runSession(text: string): Promise<void> {
  for (const step of text.split(/^\$ /m).slice(1)) {
    const [command, ...lines] = step.trimEnd().split('\n');
    const shown = lines.join('\n');
    const namesRule = /\[[a-z-]+\]/.test(shown);
    const expected = { command, ok: !namesRule, output: expect.stringMatching(patternOf(shown)) };
    expect({ command, ...(await shell(command)) }).toEqual(expected);
  }
}

test("the tutorial's commands print what it shows, and fail only where it shows a refusal", async () => {
  plane = await startPlaneForNodes();
  folder = join(dirname(plane.kubeconfig), 'checkout');
  mkdirSync(folder);

  for (const { language, text } of BLOCKS) {
    if (language === 'yaml') {
      writeFileSync(join(folder, /^# (\S+)/.exec(text)![1]), text);
    } else if (language === 'sh') {
      await STAND_INS[text.split(/\s/, 2).join(' ')]();
    } else {
      await runSession(text);
      // The quota controller is done before a reader has typed the next command, but not before a test has.
      if (installed) await plane.quotasSettled();
    }
  }
  expect(
    (await plane.list('Pod')).map(({ metadata, spec, status }) => [metadata.namespace, spec.nodeName, status.phase]),
  ).toEqual([['search', 'l4-1', 'Succeeded']]);
});

test("the README's refusal is the tutorial's", () => {
  const [refusal] = blocksOf('README.md').filter(({ language }) => language === 'console');
  expect(BLOCKS[BLOCKS.length - 1].text).toContain(refusal.text);
});
