import { objectsOf, reportOnCluster, reportOnObjects, twoTeams } from './clusters';
import { RELEASE } from '../../../src/model/release';
import { readSynthesized } from '../../../src/releases/synthesized';
import { releasedFile } from '../../released/support';
import { team } from '../../support/declare';

const released = (name: string) => reportOnObjects([...readSynthesized(releasedFile(name)).objects]);

test('the text form says what a policy enforces', () => {
  expect(reportOnCluster(twoTeams()).render('text').replace(/\s+/g, ' ')).toMatch(
    /The rules of [^:]*gpu-tenancy-pods,[^:]*: .*node-name \(pods go through the scheduler\)/,
  );
});

test('the digest follows the declaration, and not the order of its objects', () => {
  const cluster = twoTeams();
  const { digest } = reportOnCluster(cluster).report.cluster;
  expect(reportOnObjects(objectsOf(cluster).reverse()).report.cluster.digest).toBe(digest);
  team(cluster, 'guest');
  expect(reportOnCluster(cluster).report.cluster.digest).not.toBe(digest);
});

test('a report on older output names both versions', () => {
  expect(released('company').summary()).toContain(`synthesized by cdk8s-gpu-tenancy 0.1.0 and read by ${RELEASE}.`);
});
