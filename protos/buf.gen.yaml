# The types that `npm run lint` checks the pages' scripts against.
version: v2
inputs:
  - directory: protos
clean: true
plugins:
  - local: node_modules/.bin/protoc-gen-es
    out: dist/protos
    opt: target=dts
