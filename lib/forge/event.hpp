#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/model/ci.hpp"
#include "core/model/pull.hpp"
#include "forge/repository.hpp"

namespace mergebot::forge {

struct CommentCreated {
  Comment comment;
};

struct ReviewChanged {
  Pull pull;
  Review review;
  bool submitted = false;  // as opposed to edited or dismissed
};

/// `reviewed` and `relabeled` are hints: the webhook does not tell which review or label.
enum class PullAction { opened, reopened, closed, pushed, edited, labeled, unlabeled, reviewed, relabeled, other };

struct FormerBase {
  std::string branch;
  Sha tip;
};

struct PullChanged {
  Pull pull;
  PullAction action = PullAction::other;
  std::string label;                      // when labeled or unlabeled
  std::optional<FormerBase> former_base;  // when an edit changed the base
};

struct IssueChanged {
  Issue issue;
  PullAction action = PullAction::other;
  std::string label;
};

struct Pushed {
  std::string branch;
  Sha after;  // empty if the branch was deleted
};

/// A hint: the checks of this commit have changed, in a way that the webhook does not tell exactly.
struct CiTouched {
  Sha head;
};

/// Event::repository was renamed, transferred or otherwise edited, or the bot was installed on it.
struct RepositoryChanged {
  std::vector<Repository> installed_on;  // with no default branch
};

/// A webhook, cut down to the fields that the bot uses.
struct Event {
  Repository repository;
  std::string sender;
  std::variant<CommentCreated, ReviewChanged, PullChanged, IssueChanged, Pushed, WorkflowRun, CheckRun, CommitStatus,
               CiTouched, RepositoryChanged>
      what;
};

}  // namespace mergebot::forge
