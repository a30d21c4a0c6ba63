export const PERSISTENT_VOLUME = {
  spec: {
    storageClassName: 'text',
    persistentVolumeReclaimPolicy: 'text',
    claimRef: { namespace: 'text', name: 'text' },
  },
} as const;
