#include <catch2/catch.hpp>

#include "config/documents.hpp"
#include "core/labels/automatic.hpp"

#include <fstream>
#include <sstream>

namespace mergebot::config {

TEST_CASE("the settings for PyTorch load, and label as it does") {
  const std::ifstream file(MERGEBOT_EXAMPLES "/pytorch.yaml");
  std::ostringstream text;
  text << file.rdbuf();
  const auto settings = parse_settings(text.str());
  CHECK(settings.merge.method == MergeMethod::push);
  CHECK(settings.merge.keep_approvals == KeepApprovals::all);
  CHECK(settings.merge.allow_self_approval);
  CHECK(settings.trunk.stable_branch == "viable/strict");
  CHECK_FALSE(settings.ci.failure_patterns.empty());

  const auto [facts, labels] = GENERATE(table<LabelFacts, Strings>({
      {{.title = "[ROCm] Fix a build", .outside_author = true}, {"open source", "module: rocm", "ciflow/rocm"}},
      {{.title = "DISABLED test_add (__main__.TestOps)"}, {"skipped"}},
      {{.title = "UNSTABLE trunk / macos / test"}, {"unstable", "module: ci"}},
      {{.labels = {"high priority"}}, {"triage review"}},
      {{.files = {"test/dynamo/test_misc.py"}}, {"module: dynamo", "ciflow/inductor"}},
      {{.files = {"aten/src/ATen/native/mps/Copy.mm"}}, {"ciflow/mps", "release notes: mps"}},
      {{.files = {"torch/csrc/distributed/c10d/Store.cpp"}}, {"release notes: distributed (c10d)"}},
      {{.title = "Fix a typo", .files = {"README.md"}}, {}},
  }));
  CHECK(automatic_labels(settings.labels.automatic, facts) == labels);
}

}  // namespace mergebot::config
