tenants:
  - name: filed
    adminGroups: [filed]
    adoption: { admission: DENY }
    grants:
      - { pool: slices, slices: { 3g.20gb: 1 } }
    allowEgressTo:
      - gkeWorkloadIdentity
