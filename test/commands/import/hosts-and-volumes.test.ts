import { imported, l4 } from './campus';
import { GPU, quota } from '../audit/fixtures';

const ingress = (namespace: string, name: string, spec: object) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'Ingress',
  metadata: { name, namespace },
  spec,
});
const forwarder = (name: string, externalName: string) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name, namespace: 'ads' },
  spec: { type: 'ExternalName', externalName },
});
const volume = (storageClassName: string, persistentVolumeReclaimPolicy: string, wasChosen: boolean) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  metadata: { name: storageClassName, annotations: wasChosen ? { 'pv.kubernetes.io/bound-by-controller': 'yes' } : {} },
  spec: { storageClassName, persistentVolumeReclaimPolicy, claimRef: { namespace: 'ads', name: 'data' } },
});

async function allowedWith(...objects: object[]) {
  const quotas = ['ads', 'shop'].map((namespace) => quota(namespace, { [`requests.${GPU}`]: '1' }));
  const { model, tenants } = await imported([l4('gpu-1'), ...quotas, ...objects]);
  const [ads, shop] = model.tenants.map(({ allowed }) => allowed);
  return { ads, shop, text: tenants };
}

test('the hosts and the external names that are in use are declared', async () => {
  const { ads, shop } = await allowedWith(
    ingress('ads', 'web', { rules: [{ host: 'ads.example.com' }], tls: [{ hosts: ['*.ads.example.com'] }] }),
    ingress('shop', 'web', { rules: [{}] }),
    forwarder('db', 'db.example.org.'),
    forwarder('alias', 'web.ads.svc.cluster.local'),
  );
  expect(ads).toMatchObject({
    hosts: ['*.ads.example.com', 'ads.example.com'],
    hostlessIngresses: false,
    externalNames: ['db.example.org'],
  });
  expect(shop).toMatchObject({ hosts: [], hostlessIngresses: true });
});

test('a host that two tenants claim is left for a person to give', async () => {
  const { ads, shop, text } = await allowedWith(
    ingress('ads', 'web', { rules: [{ host: 'www.example.com' }, { host: 'ads.example.com' }] }),
    ingress('shop', 'web', { rules: [{ host: 'www.example.com' }] }),
  );
  expect([ads.hosts, shop.hosts]).toEqual([['ads.example.com'], []]);
  expect(text.match(/another tenant claims www.example.com too/g)).toHaveLength(2);
});

test('a class of volumes is opened only if its volumes come from a stock and are wiped', async () => {
  const { ads, shop } = await allowedWith(
    volume('scratch', 'Delete', true),
    volume('archive', 'Retain', true),
    volume('provisioned', 'Delete', false),
  );
  expect([ads.volumeClasses, shop.volumeClasses]).toEqual([['scratch'], []]);
});
