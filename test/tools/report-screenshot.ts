// Remakes docs/report.png, as `npm run screenshot`.
import { join } from 'path';
import { Testing } from 'cdk8s';
import { launchChromium } from './chromium';
import bundle from '../../projenrc/bundle';
import { GpuCluster } from '../../src';
import { company, reportOnCluster } from '../commands/report/clusters';

async function main() {
  bundle();
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    await page.setContent(
      reportOnCluster(company(new GpuCluster(Testing.app(), 'prod', { kubernetesVersion: '1.34' }))).render('html'),
    );
    await page.getByRole('button', { name: 'Fill all grants' }).click();
    await page.getByLabel('Tenant', { exact: true }).selectOption('partner');
    await page.getByRole('button', { name: 'Add pod' }).click();
    await page.getByRole('gridcell', { name: /^partner and search/ }).click();
    await page.evaluate('scrollTo(0, 0)');
    const matrix = (await page.locator('#matrix').boundingBox())!;
    await page.screenshot({
      path: join(__dirname, '../../docs/report.png'),
      fullPage: true,
      clip: { x: 0, y: 0, width: 1400, height: matrix.y + matrix.height + 20 },
    });
  } finally {
    await browser.close();
  }
}

void main();
