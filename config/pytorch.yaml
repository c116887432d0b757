# Settings under which mergebot behaves as PyTorch's bots do on pytorch/pytorch. docs/migrating.md lists what differs.
# The merge rules are read, as they are, from .github/merge_rules.yaml. Keys that are left out keep their defaults.

merge:
  method: push
  wait_for: all
  timeout: 400m
  never_skip: [EasyCLA, Facebook CLA Check]
  keep_approvals: all  # `writers` is safer: under `all`, an outside author can change a PR after its approval
  allow_self_approval: true
  max_unrelated_failures: 10
  start_ci: {ciflow/trunk: trunk}

permissions:
  # The rules decide what may land, whoever asks.
  merge: [anyone]
  ignore_current: [anyone]
  ignore_mandatory: [anyone]
  force: [write]
  revert: [triage]
  rebase: [returning_author, write]
  label: [anyone]

labels:
  required: [["release notes:*", "topic: not user facing"]]
  blocking: []
  self_service: ["*"]  # a ciflow label starts nothing on an outside author's commit until a writer has vetted it
  ci_tags: ["ciflow/*"]
  cc: {}  # fill in from the issue in which people subscribe to labels, as in {"module: rocm": [ana]}

  # The kinds of rule that PyTorch uses, for its larger areas. Add the rest of .github/labeler.yml in the same way.
  auto:
    - {label: open source, outside_author: true}

    - {label: "module: rocm", title: "(?i)rocm"}
    - {label: ciflow/rocm, title: "(?i)rocm"}
    - {label: "module: vulkan", title: "(?i)vulkan"}
    - {label: ciflow/periodic, title: "(?i)vulkan"}
    - {label: skipped, title: '^DISABLED\s+test\S*\s*\(.+\)'}
    - {label: unstable, title: '^UNSTABLE\s.+\s/\s'}
    - {label: "module: ci", title: '^UNSTABLE\s.+\s/\s'}
    - {label: "topic: not user facing", title: '(?i)\[codemod\]'}

    - {label: triage review, has_label: [high priority, critical]}
    - {label: "topic: bc_breaking", has_label: ["module: bc-breaking"]}
    - {label: "topic: deprecation", has_label: ["module: deprecation"]}

    - {label: "module: dynamo", paths: [torch/_dynamo, torch/csrc/dynamo, "*/dynamo"]}
    - {label: "module: inductor", paths: [torch/_inductor, test/inductor]}
    - label: ciflow/inductor
      has_label: ["module: dynamo", "module: inductor"]
      paths: [torch/_decomp, torch/_export, torch/csrc/inductor]
    - {label: ciflow/mps, paths: ["aten/**/mps", test/test_mps.py]}

    - {label: "release notes: mps", paths: ["aten/**/mps"]}
    - {label: "release notes: fx", paths: [torch/fx, "test/test_fx*"]}
    - {label: "release notes: jit", paths: [torch/jit, torch/csrc/jit]}
    - {label: "release notes: onnx", paths: ["**onnx**"]}
    - {label: "release notes: optim", paths: [torch/optim]}
    - {label: "release notes: distributed (c10d)", paths: ["**c10d**"]}
    - {label: "release notes: quantization", paths: ["*/quantization", torch/ao/quantization, "aten/**/quantized"]}

ci:
  comment: always
  links:
    Results on the HUD: "https://hud.pytorch.org/pr/{pr}"
    Preview of the docs: "https://docs-preview.pytorch.org/pytorch/pytorch/{pr}/index.html"
  test_reports: ["test-reports-*"]
  # PyTorch's own tools. The first pattern that matches any line gives the line to show.
  failure_patterns:
    # lintrunner: a linter that crashed, a file with findings, and each finding's code
    - '^\s*Error \([A-Z0-9_]+\) Linter failed'
    - '^>>> Lint for \S+:'
    - '^\s*(?:Error|Warning) \([A-Z0-9_]+\) \S'
    # The check that test classes extend PyTorch's TestCase
    - '^\w+ - failed\. This test class should extend'
    # Dynamo and Inductor benchmarks: a model's accuracy or graph breaks
    - '^\S+\s+(?:FAIL|IMPROVED):\s+(?:accuracy|graph_breaks)='
    # Compile-time benchmarks
    - '^(?:MISSING REGRESSION TEST|REGRESSION|WIN): benchmark '
    # The limit on a PR's size
    - '^Your PR is \d+ LOC'

trunk:
  stable_branch: viable/strict
  required: [pull, trunk, Lint]
