#pragma once

#include <string>
#include <vector>

#include "core/model/pull.hpp"
#include "core/model/settings.hpp"
#include "core/model/timeline.hpp"
#include "forge/issues.hpp"

namespace mergebot::forge {

struct PullFilter {
  std::string head_branch;  // of this repository, not of a fork
  std::string base;
};

struct NewPull {
  std::string title;
  std::string body;
  std::string head_branch;
  std::string base;
};

struct MergeRequest {
  int pull = 0;
  Sha head;
  MergeMethod method = MergeMethod::squash;
  std::string title;  // empty leaves title and body to the forge
  std::string body;
};

class Pulls {
 public:
  virtual ~Pulls() = default;

  [[nodiscard]] virtual Pull pull(int number) = 0;
  [[nodiscard]] virtual std::vector<Pull> open_pulls(const PullFilter& filter) = 0;
  /// Open or closed, the newest first.
  [[nodiscard]] virtual std::vector<Pull> pulls_from_branch(const std::string& head_branch) = 0;
  /// Only the newest `most`.
  [[nodiscard]] virtual std::vector<Pull> closed_pulls_into(const std::string& base, int most) = 0;
  /// Open or closed, the most recently updated first.
  [[nodiscard]] virtual std::vector<Pull> pulls_updated_since(Instant since) = 0;
  [[nodiscard]] virtual std::vector<Pull> pulls_of_commit(const Sha& commit) = 0;
  /// Oldest first, without unsubmitted ones.
  [[nodiscard]] virtual std::vector<Review> reviews(int pull) = 0;
  [[nodiscard]] virtual Timeline timeline(int pull) = 0;
  /// To the PR's branch, in a fork too, and from before the PR was opened. Empty if the forge will not tell.
  [[nodiscard]] virtual Pushes head_pushes(const Pull& pull) = 0;
  virtual Pull open_pull(const NewPull& pull) = 0;
  virtual void edit_pull(int number, const IssueEdit& edit) = 0;
  /// Returns the base's new tip. Never sent twice by itself: after a TransientError, look at the PR.
  virtual Sha merge(const MergeRequest& request) = 0;
};

}  // namespace mergebot::forge
