#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/pull.hpp"

namespace mergebot::forge {

/// Fields that are absent stay as they are.
struct IssueEdit {
  std::optional<std::string> title;
  std::optional<std::string> body;
  std::optional<bool> open;
  std::optional<std::string> base;  // of a PR
};

/// Issues, and the comments and labels that PRs have as well.
class Issues {
 public:
  virtual ~Issues() = default;

  [[nodiscard]] virtual Issue issue(int number) = 0;
  /// Without PRs. An empty `label` gives them all.
  [[nodiscard]] virtual std::vector<Issue> open_issues(const std::string& label) = 0;
  virtual Issue open_issue(const std::string& title, const std::string& body) = 0;
  virtual void edit_issue(int number, const IssueEdit& edit) = 0;

  [[nodiscard]] virtual std::vector<Comment> comments(int issue) = 0;
  /// Of every issue and PR, oldest first.
  [[nodiscard]] virtual std::vector<Comment> comments_updated_since(Instant since) = 0;
  /// Never sent twice by itself: after a TransientError, look for the comment.
  virtual Comment post_comment(int issue, const std::string& body) = 0;
  virtual void edit_comment(std::int64_t id, const std::string& body) = 0;
  virtual void thumbs_up(std::int64_t comment) = 0;

  [[nodiscard]] virtual Strings labels() = 0;
  virtual void add_labels(int issue, const Strings& names) = 0;
  /// Succeeds if the label is not there.
  virtual void remove_label(int issue, const std::string& name) = 0;
};

}  // namespace mergebot::forge
