apiVersion: batch/v1
kind: CronJob
metadata:
  name: cardhall-nightly
spec:
  schedule: "0 1 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3 # Each try carries on from the store.
      activeDeadlineSeconds: 25200 # An hour past --max-time.
      template:
        metadata:
          labels: { app.kubernetes.io/name: cardhall-league }
          annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9101" }
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: league
              image: cardhall
              args:
                - run
                - /league/league.toml
                - --out=/runs/league
                - --max-time=6h
                - --metrics=0.0.0.0:9101
              ports:
                - { name: metrics, containerPort: 9101 }
              # The runner plays one game for each core of the limit. Reserving them all keeps clocks fair.
              resources:
                requests: { cpu: "2", memory: 5Gi }
                limits: { cpu: "2", memory: 5Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: league, mountPath: /league, readOnly: true }
                - { name: runs, mountPath: /runs }
                - { name: tmp, mountPath: /tmp }
          volumes:
            - { name: league, configMap: { name: cardhall-league } }
            - { name: runs, persistentVolumeClaim: { claimName: cardhall-runs } }
            - { name: tmp, emptyDir: { sizeLimit: 2Gi } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: cardhall-runs
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 10Gi }
