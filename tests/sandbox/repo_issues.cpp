#include <fmt/format.h>

#include <algorithm>

#include "sandbox/events.hpp"
#include "sandbox/state.hpp"

namespace mergebot::sandbox {
namespace {

void change_topic(RepoState& repo, Topic& topic, const TopicChange& change) {
  topic.pull.updated_at = repo.site.now();
  announce_topic(repo, topic, change);
}

void check_body(const std::string& body) {
  const auto characters = std::count_if(body.begin(), body.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
  if (characters > 65536) throw Rejected(422, "Body is too long (maximum is 65536 characters)");
}

/// A PR comes back only if its branch still has the commit that it was closed with.
void resume_pull(RepoState& repo, Topic& topic) {
  const Sha tip = topic.source->tip(topic.pull.head_branch);
  const std::string cause = "state cannot be changed. ";
  if (topic.pull.merged) throw Rejected(422, cause + "The pull request has been merged.");
  if (tip.empty()) throw Rejected(422, cause + "The " + topic.pull.head_branch + " branch has been deleted.");
  if (repo.tip(topic.pull.base).empty()) {
    throw Rejected(422, cause + "The " + topic.pull.base + " branch has been deleted.");
  }
  if (tip == topic.pull.head) return;
  if (!repo.git.is_ancestor(topic.pull.head, tip)) {
    throw Rejected(422, cause + "The " + topic.pull.head_branch + " branch was force-pushed or recreated.");
  }
  topic.pull.head = tip;
  topic.pull.commit_count = static_cast<int>(repo.git.log({repo.tip(topic.pull.base) + ".." + tip}).size());
  repo.git.set_ref(fmt::format("refs/pull/{}/head", topic.pull.number), tip);
}

}  // namespace

Topic& RepoState::topic(int number) { return found_in(topics, number); }

int Repo::open_issue(const std::string& by, const std::string& title, const std::string& body) {
  const auto lock = state_->lock();
  check_body(body);
  const int number = static_cast<int>(state_->topics.size()) + 1;
  Topic& topic = state_->topics[number];
  topic.pull = {.number = number, .title = title, .body = body, .author = by, .created_at = state_->site.now()};
  change_topic(*state_, topic, {"opened", by});
  return number;
}

void Repo::edit(int number, const std::string& by, const Edit& edit) {
  const auto lock = state_->lock();
  Topic& topic = state_->topic(number);
  check_body(edit.body.value_or(""));
  topic.pull.title = edit.title.value_or(topic.pull.title);
  topic.pull.body = edit.body.value_or(topic.pull.body);
  change_topic(*state_, topic, {"edited", by});
}

void Repo::close(int number, const std::string& by) {
  const auto lock = state_->lock();
  Topic& topic = state_->topic(number);
  if (!topic.pull.open) return;
  topic.pull.open = false;
  change_topic(*state_, topic, {"closed", by});
}

void Repo::reopen(int number, const std::string& by) {
  const auto lock = state_->lock();
  Topic& topic = state_->topic(number);
  if (topic.pull.open) return;
  if (topic.is_pull) resume_pull(*state_, topic);
  topic.pull.open = true;
  change_topic(*state_, topic, {"reopened", by});
}

void Repo::add_label(int number, const std::string& label, const std::string& by) {
  const auto lock = state_->lock();
  Topic& topic = state_->topic(number);
  const std::string& defined = *state_->labels.insert(label).first;
  if (includes(topic.pull.labels, defined)) return;
  topic.pull.labels.push_back(defined);
  change_topic(*state_, topic, {"labeled", by, defined});
}

void Repo::remove_label(int number, const std::string& label, const std::string& by) {
  const auto lock = state_->lock();
  Topic& topic = state_->topic(number);
  if (!includes_ignoring_case(topic.pull.labels, label)) throw Rejected(404, "Label does not exist");
  const std::string& defined = *state_->labels.find(label);
  std::erase(topic.pull.labels, defined);
  change_topic(*state_, topic, {"unlabeled", by, defined});
}

std::int64_t Repo::comment(int number, const std::string& by, const std::string& body) {
  const auto lock = state_->lock();
  Topic& topic = state_->topic(number);
  check_body(body);
  if (trim(body).empty()) throw Rejected(422, "Body cannot be blank");
  const auto id = state_->site.next_id();
  const auto now = state_->site.now();
  const auto link = fmt::format("{}/{}/{}#issuecomment-{}", url(), topic.is_pull ? "pull" : "issues", number, id);
  state_->comments[id] = {id, number, by, body, link, now, now};
  topic.pull.updated_at = now;
  announce_comment(*state_, state_->comments[id], "created");
  return id;
}

void Repo::edit_comment(std::int64_t id, const std::string& body) {
  const auto lock = state_->lock();
  Comment& edited = found_in(state_->comments, id);
  check_body(body);
  edited.body = body;
  edited.updated_at = state_->site.now();
  announce_comment(*state_, edited, "edited");
}

void Repo::delete_comment(std::int64_t id) {
  const auto lock = state_->lock();
  announce_comment(*state_, found_in(state_->comments, id), "deleted");
  state_->comments.erase(id);
}

Issue Repo::issue(int number) const {
  const auto lock = state_->lock();
  const Topic& topic = state_->topic(number);
  const Pull& shared = topic.pull;
  return {number,      shared.title,  shared.body,   shared.author,
          shared.open, topic.is_pull, shared.labels, shared.updated_at};
}

std::vector<Issue> Repo::issues() const {
  const auto lock = state_->lock();
  std::vector<Issue> found;
  for (const auto& [number, topic] : state_->topics) {
    if (!topic.is_pull) found.push_back(issue(number));
  }
  return found;
}

std::vector<Comment> Repo::comments(int number) const {
  const auto lock = state_->lock();
  std::vector<Comment> found;
  for (const auto& [id, stored] : state_->comments) {
    if (stored.issue == number) found.push_back(stored);
  }
  return found;
}

Strings Repo::reactions(std::int64_t comment) const {
  const auto lock = state_->lock();
  return state_->reactions[comment];
}

}  // namespace mergebot::sandbox
