- id: netvet
  name: netvet
  description: Check Kubernetes network addressing
  language: node
  entry: netvet check
  # Faults lie between files, so a change to any one checks the whole tree.
  args: [.]
  pass_filenames: false
  files: '\.(ya?ml|json|ini)(\.\w+)?$|(^|/)(hosts|inventory)(\.\w+)?$|(^|/)(group|host)_vars/'
