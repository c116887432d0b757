#include "simulation/hub.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "simulation/house_rules.hpp"

namespace mergebot::simulation {

namespace {

using forge::PullAction;

constexpr int first_backport = 101;

bool is_sound_policy(const Files& files) {
  return std::ranges::none_of(files,
                              [](const auto& file) { return file.second == bad_yaml || file.second == symbolic_link; });
}

}  // namespace

Role role_held_by(const std::string& login) {
  if (login == "carol") return Role::maintain;
  return login == "alice" || login == "bob" ? Role::write : Role::none;
}

const PullState& HostedPull::at(Tick tick) const {
  const auto later = std::ranges::upper_bound(states, tick, {}, &PullState::since);
  return later == states.begin() ? states.front() : *(later - 1);
}

template <typename News>
void Hub::announce(const std::string& by, News news) {
  webhooks.push_back({++tick, {repository, by, std::move(news)}});
}

Hub::Hub(const Clock& clock, Random& random)
    : actions(clock, random, tick,
              [this](auto news) {
                announce("ci", std::move(news));
                return tick;
              }),
      clock_(clock) {}

void Hub::begin(Files files) {
  files.merge(actions.workflow_files());
  const auto root = history.add_commit({.tree = history.add_tree(files), .message = "Begin\n"});
  move_branch(trunk_branch, root, "carol");
  move_branch(release_branch, root, "carol");
}

void Hub::set_home(Access access, const Files& files) {
  home.access = access;
  home.tip = history.add_commit({.tree = history.add_tree(files), .message = "Policy\n"});
  commits.insert(home.tip);
  ++tick;
  note_policy(access == Access::granted && is_sound_policy(files));
}

void Hub::note_policy(bool is_sound) {
  policy_broken_since = is_sound ? std::nullopt : std::optional(policy_broken_since.value_or(tick));
}

Instant Hub::now() const { return std::chrono::floor<std::chrono::seconds>(clock_.now()); }

HostedPull& Hub::hosted(int number) {
  if (number >= first_backport) return backports.at(number - first_backport);
  if (number < 1 || number > std::ssize(pulls)) throw forge::Refused(forge::Cause::not_found, "Not Found");
  return pulls[number - 1];
}

/// The change takes the tick of the webhook that follows it.
void Hub::save_state(HostedPull& changed) {
  changed.now.since = tick + 1;
  changed.now.pull.updated_at = now();
  changed.states.push_back(changed.now);
}

void Hub::announce_pull(HostedPull& changed, const std::string& by, forge::PullChanged news) {
  save_state(changed);
  news.pull = changed.now.pull;
  announce(by, std::move(news));
}

Sha Hub::write(const Sha& parent, const Files& changes, const std::string& author) {
  auto files = history.files(parent);
  for (const auto& [path, content] : changes) files[path] = content;
  std::erase_if(files, [](const auto& file) { return file.second.empty(); });
  const git::Signature signature{author, author + "@example.invalid", now()};
  return history.add_commit({"", history.add_tree(files), {parent}, signature, signature, "Work\n"});
}

void Hub::move_branch(const std::string& branch, const Sha& commit, const std::string& by) {
  pushes[branch].push_back({tip_if_any(branch), commit, by, now()});
  if (commit.empty()) {
    branches.erase(branch);
    return announce(by, forge::Pushed{branch, ""});
  }
  branches[branch].push_back(commit);
  commits.insert(history.ancestors(commit).begin(), history.ancestors(commit).end());
  first_pushed_at.try_emplace(commit, now());
  if (!branch.starts_with("fork:")) announce(by, forge::Pushed{branch, commit});
  if (branch == trunk_branch && home.tip.empty()) note_policy(is_sound_policy(history.files(commit)));
  if (is_candidate(branch)) actions.pushed_to_candidate(branch, history.commit(commit));
  if (branch.starts_with("topic-")) actions.pushed_to_topic(branch, history.commit(commit));
  for (auto& each : pulls) {
    auto& moved = each.now.pull;
    if (each.ref != branch || !moved.open) continue;
    moved.head = commit;
    moved.base_sha = tip(moved.base);
    moved.commit_count = static_cast<int>(history.between(moved.base_sha, commit).size());
    announce_pull(each, by, {.action = PullAction::pushed});
    trigger_ci(Trigger::new_head, moved);
  }
}

int Hub::open_pull(const std::string& author, const std::string& base, int lower, const Sha& head, bool draft) {
  const int number = static_cast<int>(pulls.size()) + 1;
  const bool from_fork = role_held_by(author) < Role::write;
  const auto branch = fmt::format("topic-{}", number);
  const auto ref = from_fork ? "fork:" + branch : branch;
  move_branch(ref, head, author);
  auto& opened = pulls.emplace_back();
  opened.lower = lower;
  opened.ref = ref;
  opened.now.pull = {.number = number,
                     .title = "Change",
                     .author = author,
                     .draft = draft,
                     .head = head,
                     .head_branch = branch,
                     .head_repo = from_fork ? author + "/widgets" : repository.name,
                     .from_fork = from_fork,
                     .maintainer_can_modify = from_fork,
                     .commit_count = 1,
                     .base = base,
                     .base_sha = tip(base),
                     .created_at = now()};
  announce_pull(opened, author, {.action = PullAction::opened});
  trigger_ci(Trigger::new_head, opened.now.pull);
  return number;
}

const Pull& Hub::open_backport(const forge::NewPull& wanted) {
  if (std::ranges::count(backports, wanted.head_branch, &HostedPull::ref) > 0)
    throw forge::Refused(forge::Cause::other, "A pull request already exists");
  const int number = first_backport + static_cast<int>(backports.size());
  auto& opened = backports.emplace_back();
  opened.ref = wanted.head_branch;
  opened.now.pull = {.number = number,
                     .title = wanted.title,
                     .author = bot_login,
                     .head = tip(opened.ref),
                     .head_branch = opened.ref,
                     .head_repo = repository.name,
                     .commit_count = 1,
                     .base = wanted.base,
                     .base_sha = tip(wanted.base),
                     .created_at = now()};
  announce_pull(opened, bot_login, {.action = PullAction::opened});
  return opened.now.pull;
}

void Hub::retarget(int number, const std::string& base, const std::string& by) {
  auto& changed = hosted(number);
  actions.create_late_runs();
  const forge::FormerBase former{changed.now.pull.base, tip(changed.now.pull.base)};
  changed.now.retargeted_by_another |= by != changed.now.pull.author && by != bot_login;
  changed.now.pull.base = base;
  changed.now.pull.base_sha = tip(base);
  announce_pull(changed, by, {.action = PullAction::edited, .former_base = former});
  changed.timeline.push_back({PullEventKind::base_changed, now(), by});
  trigger_ci(Trigger::edited, changed.now.pull);
}

void Hub::set_draft(int number, bool draft) {
  auto& changed = hosted(number);
  auto& subject = changed.now.pull;
  actions.create_late_runs();
  subject.draft = draft;
  changed.timeline.push_back({draft ? PullEventKind::drafted : PullEventKind::readied, now(), subject.author});
  announce_pull(changed, subject.author, {});
  if (!draft) trigger_ci(Trigger::edited, subject);
}

void Hub::request_review(int number, const std::string& reviewer) {
  auto& changed = hosted(number);
  auto& subject = changed.now.pull;
  if (includes(subject.requested_reviewers, reviewer)) return;
  subject.requested_reviewers.push_back(reviewer);
  changed.timeline.push_back({PullEventKind::review_requested, now(), subject.author, reviewer});
  announce_pull(changed, subject.author, {});
}

void Hub::review(int number, const std::string& by, ReviewState state) {
  auto& changed = hosted(number);
  std::erase(changed.now.pull.requested_reviewers, by);
  changed.now.reviews.push_back(
      {++last_id_, by, state, changed.now.pull.head, "", "https://hub.invalid/review", now()});
  save_state(changed);
  announce(by, forge::ReviewChanged{changed.now.pull, changed.now.reviews.back(), true});
}

void Hub::dismiss(int number, std::size_t review_index, const std::string& by) {
  auto& changed = hosted(number);
  changed.now.reviews.at(review_index).state = ReviewState::dismissed;
  save_state(changed);
  announce(by, forge::ReviewChanged{changed.now.pull, changed.now.reviews[review_index], false});
}

void Hub::set_label(int number, const std::string& label, bool present, const std::string& by) {
  auto& changed = hosted(number);
  auto& labels = changed.now.pull.labels;
  if (includes(labels, label) == present) return;
  std::erase(labels, label);
  if (present) labels.push_back(label);
  if (present && label == auto_label) {
    changed.now.labelled_by = by;
    changed.now.labelled_at = now();
  }
  changed.timeline.push_back({present ? PullEventKind::labeled : PullEventKind::unlabeled, now(), by, label});
  announce_pull(changed, by, {.action = present ? PullAction::labeled : PullAction::unlabeled, .label = label});
  if (present) trigger_ci(Trigger::labeled, changed.now.pull);
}

void Hub::set_outage(bool open) {
  if (outage.open == open) return;
  outage.open = open;
  outage.updated_at = now();
  announce(outage.author, forge::IssueChanged{outage, open ? PullAction::reopened : PullAction::closed});
  outage_since = tick;
}

Comment Hub::comment(int number, const std::string& by, const std::string& body) {
  hosted(number).now.pull.updated_at = now();
  const auto id = ++last_id_;
  comments.push_back({id, number, by, body, fmt::format("https://hub.invalid/comment/{}", id), now(), now()});
  announce(by, forge::CommentCreated{comments.back()});
  return comments.back();
}

void Hub::edit_comment(std::int64_t id, const std::string& body) {
  const auto found = std::ranges::find(comments, id, &Comment::id);
  if (found == comments.end()) throw forge::Refused(forge::Cause::not_found, "Not Found");
  found->body = body;
  found->updated_at = now();
}

void Hub::set_open(int number, bool open, const std::string& by) {
  auto& changed = hosted(number);
  auto& subject = changed.now.pull;
  if (subject.open == open) return;
  if (subject.merged || tip(changed.ref) != subject.head)
    throw forge::Refused(forge::Cause::other, "state cannot be changed");
  subject.open = open;
  announce_pull(changed, by, {.action = open ? PullAction::reopened : PullAction::closed});
  if (open) trigger_ci(Trigger::reopened, subject);
}

/// Empty on a conflict.
Strings Hub::commits_to_merge(const Pull& merged, const forge::MergeRequest& request) {
  const git::Signature signature{"GitHub", "noreply@example.invalid", now()};
  auto parent = tip(merged.base);
  if (request.method != MergeMethod::rebase) {
    const auto tree = history.place(merged.head, parent, parent);
    if (tree.empty()) return {};
    Strings parents{parent};
    if (request.method == MergeMethod::merge) parents.push_back(merged.head);
    return {
        history.add_commit({"", tree, parents, signature, signature, fmt::format("Change (#{})\n", merged.number)})};
  }
  Strings copies;
  for (const auto& original : history.between(parent, merged.head)) {
    if (original.parents.size() != 1) continue;
    const auto tree = history.apply(original.parents.front(), parent, original.id).tree;
    if (tree.empty()) return {};
    if (tree == history.commit(parent).tree) continue;
    parent = history.add_commit({"", tree, {parent}, original.author, signature, original.message});
    copies.push_back(parent);
  }
  return copies;
}

Sha Hub::merge(const forge::MergeRequest& request, const std::string& by) {
  auto& changed = hosted(request.pull);
  auto& merged = changed.now.pull;
  if (!merged.open || merged.draft) throw forge::Refused(forge::Cause::not_mergeable, "Pull Request is not mergeable");
  if (merged.head != request.head) throw forge::Refused(forge::Cause::head_moved, "Head branch was modified");
  changed.brought = commits_to_merge(merged, request);
  if (changed.brought.empty()) throw forge::Refused(forge::Cause::not_mergeable, "Pull Request is not mergeable");
  merged.base_sha = tip(merged.base);
  merged.open = false;
  merged.merged = true;
  merged.merged_by = by;
  merged.merge_commit = changed.brought.back();
  move_branch(merged.base, merged.merge_commit, by);
  announce_pull(changed, by, {.action = PullAction::closed});
  return merged.merge_commit;
}

void Hub::trigger_ci(Trigger trigger, const Pull& subject) {
  actions.trigger(trigger, subject, history.place(subject.head, tip(subject.base), tip(subject.base)));
}

}  // namespace mergebot::simulation
