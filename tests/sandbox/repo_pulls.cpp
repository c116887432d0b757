#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "sandbox/events.hpp"
#include "sandbox/state.hpp"

namespace mergebot::sandbox {
namespace {

void set_head(RepoState& repo, Pull& pull, const Sha& head) {
  pull.head = head;
  pull.base_sha = repo.tip(pull.base);
  pull.commit_count = static_cast<int>(repo.git.log({pull.base_sha + ".." + head}).size());
  pull.updated_at = repo.site.now();
  repo.git.set_ref(fmt::format("refs/pull/{}/head", pull.number), head);
}

void close_by_keywords(Repo& repo, const std::string& text, const std::string& by) {
  const RE2 keyword(R"((?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:#|)" + RE2::QuoteMeta(repo.url()) +
                    R"(/(?:pull|issues)/)(\d{1,9})\b)");
  re2::StringPiece rest(text);
  for (int number = 0; RE2::FindAndConsume(&rest, keyword, &number);) {
    if (repo.state().topics.contains(number)) repo.close(number, by);
  }
}

void mark_merged(Repo& repo, Pull& pull, const Sha& commit, const std::string& by) {
  pull.merged = true;
  pull.merged_by = by;
  pull.merge_commit = commit;
  repo.close(pull.number, by);
  if (pull.base == repo.default_branch()) close_by_keywords(repo, pull.body, by);
}

void follow_head_branch(Repo& source, const std::string& branch, const RefMove& move, const std::string& by) {
  Repo& target = source.state().upstream ? *source.state().upstream : source;
  for (auto& [number, topic] : target.state().topics) {
    if (topic.source != &source || !topic.pull.open || topic.pull.head_branch != branch) continue;
    if (move.after.empty()) {
      target.close(number, by);
    } else {
      set_head(target.state(), topic.pull, move.after);
      announce_topic(target.state(), topic, {.action = "synchronize", .by = by, .former_sha = move.before});
    }
  }
}

void follow_base_branch(Repo& repo, const std::string& branch, const RefMove& move, const std::string& by) {
  if (move.before.empty()) return;
  std::vector<Commit> arrived;
  if (!move.after.empty()) arrived = repo.state().git.log({move.before + ".." + move.after});
  for (auto& [number, topic] : repo.state().topics) {
    Pull& pull = topic.pull;
    if (!topic.is_pull || !pull.open || pull.base != branch) continue;
    if (move.after.empty()) {
      repo.close(number, by);
    } else if (std::any_of(arrived.begin(), arrived.end(), [&](const Commit& each) { return each.id == pull.head; })) {
      mark_merged(repo, pull, move.after, by);
    }
  }
  if (branch != repo.default_branch()) return;
  for (const auto& commit : arrived) close_by_keywords(repo, commit.message, by);
}

std::optional<Sha> write_merge(RepoState& repo, const Pull& pull, const Merging& how, const std::string& by) {
  const Sha base = repo.tip(pull.base);
  if (how.method == MergeMethod::rebase) return repo.git.replay(pull.head, base);
  const auto tree = repo.git.merge(base, pull.head);
  if (!tree) return std::nullopt;
  NewCommit commit{.parents = {base}, .author = pull.author, .tree = *tree};
  commit.message = fmt::format("{} (#{})", pull.title, pull.number);
  if (how.method == MergeMethod::merge) {
    commit.parents.push_back(pull.head);
    commit.author = by;
    commit.message = fmt::format("Merge pull request #{} from {}\n\n{}", pull.number, pull.head_branch, pull.title);
  }
  if (!how.title.empty()) commit.message = how.title + "\n\n" + how.body;
  return repo.git.write(commit);
}

}  // namespace

void after_push(Repo& repo, const RefMove& move, const std::string& by) {
  repo.state().pushes[move.ref].push_back({move.before, move.after, by, repo.state().site.now()});
  announce_push(repo.state(), move, by);
  constexpr std::string_view heads = "refs/heads/";
  if (!move.ref.starts_with(heads)) return;
  // Every App that may write checks gets a suite, which stays queued if it adds nothing.
  if (!move.after.empty()) repo.state().suite_for(move.after, "idle-app");
  const std::string branch = move.ref.substr(heads.size());
  follow_head_branch(repo, branch, move, by);
  follow_base_branch(repo, branch, move, by);
}

Topic& RepoState::pull_topic(int number) {
  Topic& found = topic(number);
  if (!found.is_pull) throw Rejected(404, "Not Found");
  return found;
}

int Repo::open_pull(const NewPull& pull) {
  const auto lock = state_->lock();
  const int number = static_cast<int>(state_->topics.size()) + 1;
  Repo& source = pull.from_fork ? fork(pull.author) : *this;
  Pull opened{.number = number,
              .title = pull.title.empty() ? fmt::format("Change {}", number) : pull.title,
              .body = pull.body,
              .author = pull.author,
              .draft = pull.draft,
              .head_branch = pull.branch.empty() ? fmt::format("change-{}", number) : pull.branch,
              .head_repo = source.name(),
              .from_fork = pull.from_fork,
              .maintainer_can_modify = pull.from_fork && pull.maintainer_can_modify,
              .base = pull.base.empty() ? default_branch() : pull.base,
              .created_at = state_->site.now()};
  if (tip(opened.base).empty()) throw Rejected(422, "The base branch does not exist");
  for (const auto& [other, topic] : state_->topics) {
    if (topic.source == &source && topic.pull.open && topic.pull.head_branch == opened.head_branch &&
        topic.pull.base == opened.base) {
      throw Rejected(422, "A pull request already exists for " + source.state().owner() + ":" + opened.head_branch);
    }
  }

  Sha head = source.tip(opened.head_branch);
  if (head.empty() || !pull.files.empty()) {
    const Files own_file{{fmt::format("src/change_{}.txt", number), opened.title + "\n"}};
    head = write_commit({.parents = {head.empty() ? tip(opened.base) : head},
                         .files = pull.files.empty() ? own_file : pull.files,
                         .message = opened.title,
                         .author = pull.author});
    source.set_branch(opened.head_branch, head, pull.author);
  }
  set_head(*state_, opened, head);
  if (opened.commit_count == 0) throw Rejected(422, "No commits between " + opened.base + " and " + opened.head_branch);
  state_->topics[number] = {.pull = opened, .is_pull = true, .source = &source};
  announce_topic(*state_, state_->topics[number], {"opened", pull.author});
  for (const auto& label : pull.labels) add_label(number, label, pull.author);
  return number;
}

Sha Repo::push_to(int pull, const Files& files, const std::string& message) {
  const auto lock = state_->lock();
  const Topic& topic = state_->pull_topic(pull);
  return topic.source->commit(topic.pull.head_branch, files, message, topic.pull.author);
}

void Repo::force_push(int pull, const Sha& commit) {
  const auto lock = state_->lock();
  const Topic& topic = state_->pull_topic(pull);
  topic.source->set_branch(topic.pull.head_branch, commit, topic.pull.author);
}

Sha Repo::merge_base_into(int pull) {
  const auto lock = state_->lock();
  const Topic& topic = state_->pull_topic(pull);
  return topic.source->merge_into(topic.pull.head_branch, tip(topic.pull.base), topic.pull.author);
}

Sha Repo::rebase(int pull) {
  const auto lock = state_->lock();
  const Topic& topic = state_->pull_topic(pull);
  const auto head = state_->git.replay(topic.pull.head, tip(topic.pull.base));
  if (!head) throw Rejected(409, "The rebase conflicts");
  force_push(pull, *head);
  return *head;
}

void Repo::retarget(int pull, const std::string& base, const std::string& by) {
  const auto lock = state_->lock();
  Topic& topic = state_->pull_topic(pull);
  if (tip(base).empty()) throw Rejected(422, "The base branch does not exist");
  const TopicChange change{.action = "edited",
                           .by = by,
                           .former_base = std::exchange(topic.pull.base, base),
                           .former_sha = topic.pull.base_sha};
  set_head(*state_, topic.pull, topic.pull.head);
  announce_topic(*state_, topic, change);
}

void Repo::set_draft(int pull, bool draft) {
  const auto lock = state_->lock();
  Topic& topic = state_->pull_topic(pull);
  topic.pull.draft = draft;
  topic.pull.updated_at = state_->site.now();
  announce_topic(*state_, topic, {draft ? "converted_to_draft" : "ready_for_review", topic.pull.author});
}

Sha Repo::merge(int pull, const std::string& by, const Merging& how) {
  const auto lock = state_->lock();
  Pull& merged = state_->pull_topic(pull).pull;
  if (merged.draft) throw Rejected(405, "Pull Request is still a draft");
  const auto id = merged.open ? write_merge(*state_, merged, how, by) : std::nullopt;
  if (!id) throw Rejected(405, "Pull Request is not mergeable");
  merged.base_sha = tip(merged.base);
  mark_merged(*this, merged, *id, by);
  set_branch(merged.base, *id, by);
  return *id;
}

std::int64_t Repo::review(int pull, const std::string& by, ReviewState state, const std::string& body) {
  const auto lock = state_->lock();
  Topic& topic = state_->pull_topic(pull);
  if (state != ReviewState::commented && equals_ignoring_case(by, topic.pull.author)) {
    throw Rejected(422, "Can not review your own pull request");
  }
  const auto id = state_->site.next_id();
  const auto link = fmt::format("{}/pull/{}#pullrequestreview-{}", url(), pull, id);
  topic.pull.updated_at = state_->site.now();
  std::erase(topic.pull.requested_reviewers, by);
  topic.reviews.push_back({id, by, state, topic.pull.head, body, link, topic.pull.updated_at});
  announce_review(*state_, topic, topic.reviews.back(), {"submitted", by});
  return id;
}

void Repo::request_review(int pull, const std::string& reviewer, bool wanted) {
  const auto lock = state_->lock();
  Topic& topic = state_->pull_topic(pull);
  std::erase(topic.pull.requested_reviewers, reviewer);
  if (wanted) topic.pull.requested_reviewers.push_back(reviewer);
  topic.pull.updated_at = state_->site.now();
  announce_topic(*state_, topic,
                 {.action = wanted ? "review_requested" : "review_request_removed",
                  .by = topic.pull.author,
                  .reviewer = reviewer});
}

void Repo::dismiss(int pull, std::int64_t review, const std::string& by) {
  const auto lock = state_->lock();
  Topic& topic = state_->pull_topic(pull);
  const auto found =
      std::find_if(topic.reviews.begin(), topic.reviews.end(), [&](const Review& each) { return each.id == review; });
  if (found == topic.reviews.end()) throw Rejected(404, "Not Found");
  found->state = ReviewState::dismissed;
  topic.pull.updated_at = state_->site.now();
  announce_review(*state_, topic, *found, {"dismissed", by});
}

Pull Repo::pull(int number) const {
  const auto lock = state_->lock();
  return state_->pull_topic(number).pull;
}

std::vector<Pull> Repo::pulls() const {
  const auto lock = state_->lock();
  std::vector<Pull> found;
  for (const auto& [number, topic] : state_->topics) {
    if (topic.is_pull) found.push_back(topic.pull);
  }
  return found;
}

}  // namespace mergebot::sandbox
