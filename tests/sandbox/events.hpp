#pragma once

#include <string>

#include "sandbox/state.hpp"

/// Each of these queues one webhook.
namespace mergebot::sandbox {

/// It also enters the change in the topic's history.
void announce_topic(const RepoState& repo, Topic& topic, const TopicChange& change);
void announce_review(const RepoState& repo, const Topic& topic, const Review& review, const TopicChange& change);
void announce_comment(const RepoState& repo, const Comment& comment, const std::string& action);
void announce_push(const RepoState& repo, const RefMove& move, const std::string& by);
void announce_run(const RepoState& repo, const WorkflowRun& run);
void announce_check(const RepoState& repo, const StoredCheck& check);
void announce_status(const RepoState& repo, const CommitStatus& status);
void announce_repository(const RepoState& repo, const std::string& action);

}  // namespace mergebot::sandbox
