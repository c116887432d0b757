#pragma once

#include <atomic>
#include <memory>

#include "forge/event.hpp"
#include "forge/forge.hpp"
#include "git/mirror.hpp"

namespace mergebot::bench {

/// A forge in which every PR is approved, and waits for one workflow run. It works each answer out from the question,
/// so it takes no memory from the process that is measured.
class ComputedForge final : public forge::Forge {
 public:
  explicit ComputedForge(Instant opened_at) : opened_at_(opened_at) {}

  forge::Identity identity() override;
  [[nodiscard]] forge::Site site() const override { return {"GitHub", "https://forge.invalid", "pull"}; }
  std::vector<forge::Allowance> allowances() override { return {}; }
  std::unique_ptr<forge::Project> project(const forge::Repository& repository, forge::Urgency urgency) override;

  [[nodiscard]] static forge::Repository repository(int id);
  [[nodiscard]] Pull pull(const forge::Repository& repository, int number) const;
  [[nodiscard]] WorkflowRun run_on(const Sha& head) const;
  [[nodiscard]] CheckRun job_on(const Sha& head, std::int64_t id, Outcome outcome) const;

  /// How often the bot has asked for a PR.
  std::atomic<int> pulls_read = 0;

 private:
  Instant opened_at_;
};

/// The git of that forge: each PR is one commit on the tip of `main`, and changes eight files.
[[nodiscard]] std::unique_ptr<git::Mirrors> make_computed_mirrors();

}  // namespace mergebot::bench
