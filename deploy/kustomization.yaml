# kubectl apply -k deploy
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - kubernetes/engine.yaml
  - kubernetes/services.yaml
  - kubernetes/nightly.yaml
images:
  - name: cardhall
    newName: registry.example.com/cardhall # Where you pushed the image.
    newTag: latest
configMapGenerator:
  - name: cardhall-league
    files: [league.toml]
