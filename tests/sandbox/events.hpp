#pragma once

#include <string>

#include "sandbox/state.hpp"

/// Each of these queues one webhook.
namespace mergebot::sandbox {

struct TopicChange {
  std::string action;
  std::string by;
  std::string label;
  std::string former_base;
  Sha former_sha;  // of the base that was left, or of the head before a push
};

void announce_topic(const RepoState& repo, const Topic& topic, const TopicChange& change);
void announce_review(const RepoState& repo, const Topic& topic, const Review& review, const TopicChange& change);
void announce_comment(const RepoState& repo, const Comment& comment, const std::string& action);
void announce_push(const RepoState& repo, const RefMove& move, const std::string& by);
void announce_run(const RepoState& repo, const WorkflowRun& run);
void announce_check(const RepoState& repo, const StoredCheck& check);
void announce_status(const RepoState& repo, const CommitStatus& status);
void announce_repository(const RepoState& repo, const std::string& action);

}  // namespace mergebot::sandbox
