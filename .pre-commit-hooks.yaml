- id: netvet
  name: netvet
  description: Check Kubernetes network addressing
  language: rust
  entry: netvet check
  # Faults lie between files, so a change to any one checks the whole tree.
  args: [.]
  pass_filenames: false
  # Scripts, units and inventories go by any name, so it is what netvet never reads that is listed.
  files: '(?i)^(?!.*\.(md|rst|adoc|pdf|png|jpe?g|gif|svg|ico|html|css|[cm]?[jt]sx?|go|rs|py|java|lock|sum)$)'
