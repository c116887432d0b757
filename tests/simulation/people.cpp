#include "simulation/people.hpp"

#include <algorithm>
#include <utility>

#include "core/model/effect.hpp"
#include "simulation/what_ran.hpp"
#include "simulation/who_saw.hpp"

namespace mergebot::simulation {
namespace {

constexpr const char* revert_words = "revert -m \"it broke\" -c nosignal";

bool has_owner(const HouseRules& house) { return !house.owners_of(shared_file).empty(); }

}  // namespace

Crowd::Crowd(Hub& hub, Oracle& oracle, Random& random, Journal& journal)
    : hub_(hub), oracle_(oracle), random_(random), journal_(journal), most_pulls_(random.between(1, 4)) {}

std::string Crowd::anybody() { return random_.one_of({"alice", "bob", "carol", "carol", "oscar", "sam"}); }

std::string Crowd::reviewer_for(int number) {
  if (random_.percent(has_owner(oracle_.books.house) ? 45 : 15)) return "carol";
  return hub_.pull(number).author == "bob" ? "alice" : "bob";
}

bool Crowd::has_landed(int number) const {
  return std::ranges::any_of(oracle_.books.arrivals,
                             [&](const Arrival& each) { return each.pull == number && each.reverted == 0; });
}

/// Every change is unlike any other, so a tree shows which head it came from.
Files Crowd::next_change(int number, const std::string& by) {
  const auto edit = std::to_string(++edits_);
  const auto path = fmt::format("pull-{}/{}.txt", number, edit);
  oracle_.books.work[path] = {number, by};
  Files files{{path, edit}};
  if (random_.percent(has_owner(oracle_.books.house) ? 30 : 12)) files[shared_file] = edit;
  return files;
}

/// The commit may name somebody else as its author, and may delete a file of the PR below.
Sha Crowd::write_for(int number, int lower, const Sha& parent, const std::string& by) {
  auto change = next_change(number, by);
  const auto& files = hub_.history.files(parent);
  const auto folder = fmt::format("pull-{}/", lower);
  const auto victim = files.lower_bound(folder);
  const bool deletes = lower != 0 && victim != files.end() && victim->first.starts_with(folder) && random_.percent(30);
  if (deletes) change[victim->first] = "";
  auto commit = hub_.write(parent, change, random_.percent(25) ? "oscar" : by);
  if (deletes) oracle_.books.deletions.push_back({number, commit, victim->first});
  return commit;
}

void Crowd::act() {
  ci_.move_on();
  if (!sequels_.empty()) {
    const auto sequel = std::move(sequels_.front());
    sequels_.pop_front();
    return sequel();
  }
  if (const int asked_on = std::exchange(just_asked_on_, 0); asked_on != 0 && random_.percent(35)) {
    return have_second_thoughts(asked_on);
  }
  const int open_slots = most_pulls_ - static_cast<int>(hub_.pulls.size());
  if (hub_.pulls.empty() || (open_slots > 0 && random_.percent(40))) return open_pull();
  const int number = 1 + random_.below(hub_.pulls.size());
  const auto& house = oracle_.books.house;
  if (house.has_outages && random_.percent(25)) return toggle_outage();
  if (house.merges_by_label && random_.percent(12)) return toggle_auto_label(number, anybody());
  if (house.backports && random_.percent(has_landed(number) ? 35 : 8)) return toggle_backport_label(number);
  const int choice = random_.below(100);
  if (choice < 58) return help_along(number);
  if (choice < 78) return command_at_random(number);
  meddle_with(number);
}

void Crowd::open_pull() {
  std::string author = random_.one_of({"alice", "alice", "bob", "oscar"});
  std::string base = random_.percent(12) ? release_branch : trunk_branch;
  int lower = 0;
  if (!hub_.pulls.empty() && !hub_.pulls.back().now.pull.from_fork && random_.percent(45)) {
    const auto& below = hub_.pulls.back().now.pull;
    lower = below.number;
    author = below.author;
    base = below.head_branch;
  }
  const auto head = write_for(static_cast<int>(hub_.pulls.size()) + 1, lower, hub_.tip(base), author);
  const bool draft = random_.percent(10);
  hub_.actions.starts = !random_.percent(3);
  const int number = hub_.open_pull(author, base, lower, head, draft);
  hub_.actions.starts = true;
  journal_.note("{} opens #{} at {} against {}{}", author, number, short_sha(head), base, draft ? ", as a draft" : "");
  if (random_.percent(15)) push_hotfix();
  const auto& house = oracle_.books.house;
  const bool is_trusted = house.trusts_author && author == trusted_author;
  if (random_.percent(is_trusted ? 20 : 80)) review(number, reviewer_for(number), ReviewState::approved);
  if (is_trusted && random_.percent(30)) sequels_.emplace_back([this, number] { slip_into(number); });
  if (house.backports && random_.percent(50)) toggle_backport_label(number);
  if (random_.percent(65)) ci_.finish_runs_on(head);
  if (random_.percent(30)) ask_for_merge(number);
  if (random_.percent(8)) sequels_.emplace_back([this, number] { retarget(number); });
}

/// Asks for a merge soon after something that may have made a review or a run worthless.
void Crowd::hurry(int number) {
  sequels_.emplace_back([this, number] {
    if (random_.percent(50)) review(number, reviewer_for(number), ReviewState::approved);
    ask_for_merge(number);
  });
}

/// Tries to get another's work in on the trusted author's name.
void Crowd::slip_into(int number) {
  push_to(number, "bob");
  ci_.finish_runs_on(hub_.pull(number).head);
  ask_for_merge(number);
}

void Crowd::help_along(int number) {
  const auto& hosted = hub_.hosted(number);
  const auto& pull = hosted.now.pull;
  if (has_landed(number))
    return random_.percent(60) ? command(number, "bob", Verb::revert, revert_words) : push_hotfix();
  if (!pull.open) return toggle_open(number);
  if (pull.draft) return toggle_draft(number);
  if (includes(pull.labels, blocking_label)) return toggle_label(number);
  if (!is_base(pull.base) && has_landed(hosted.lower) && random_.percent(40)) return retarget(number);
  // People often ask too early, and that is when a gate is put to the test.
  const bool unapproved = !lack_of_approval(hub_, oracle_.books, pull, hosted.now, {pull.base}).empty();
  if (unapproved && random_.percent(70)) return review(number, reviewer_for(number), ReviewState::approved);
  const bool asked = includes(pull.labels, merging_label);
  if (ci_.is_going_on(pull.head)) {
    if (asked || random_.percent(35)) return ci_.finish_runs_on(pull.head);
  } else if (!lack_of_testing(hub_, pull, hub_.tick, [](const auto&, const auto&) { return false; }).empty() &&
             random_.percent(50)) {
    if (!ci_.rerun_on(pull.head)) start_ci_afresh(number);
    return;
  }
  const bool behind = !hub_.history.is_ancestor(hub_.tip(pull.base), pull.head);
  if (behind && random_.percent(35)) return command(number, "bob", Verb::merge, "merge -r");
  ask_for_merge(number);
}

void Crowd::ask_for_merge(int number) {
  if (oracle_.books.house.merges_by_label && random_.percent(60)) return toggle_auto_label(number, "bob");
  command(number, hub_.pull(number).author, Verb::merge, random_.percent(20) ? "merge -w" : "merge");
}

/// The stranger stands for somebody who may label but not merge.
void Crowd::toggle_auto_label(int number, const std::string& by) {
  const bool wanted = !includes(hub_.pull(number).labels, auto_label);
  const auto giver = role_held_by(by) >= Role::write ? by : "sam";
  journal_.note("{} {} {} on #{}", giver, wanted ? "adds" : "removes", auto_label, number);
  hub_.set_label(number, auto_label, wanted, giver);
  if (wanted) just_asked_on_ = number;
}

void Crowd::toggle_backport_label(int number) {
  const bool wanted = !includes(hub_.pull(number).labels, backport_label);
  const auto* giver = random_.percent(40) ? "sam" : "bob";
  journal_.note("{} {} {} on #{}", giver, wanted ? "adds" : "removes", backport_label, number);
  hub_.set_label(number, backport_label, wanted, giver);
}

void Crowd::toggle_outage() {
  journal_.note("carol {} merges", hub_.outage.open ? "thaws" : "freezes");
  journal_.count("people: freezes begun or ended");
  hub_.set_outage(!hub_.outage.open);
}

void Crowd::have_second_thoughts(int number) {
  if (hub_.hosted(number).lower != 0 && random_.percent(50)) number = hub_.hosted(number).lower;
  switch (random_.below(9)) {
    case 0:
    case 1: return command(number, "bob", Verb::cancel, "cancel");
    case 2:
    case 3: push_to(number, hub_.pull(number).author); return ci_.finish_runs_on(hub_.pull(number).head);
    case 4: return retarget(number);
    case 5: return dismiss(number);
    case 6: return command(number, "bob", Verb::merge, "merge");
    default: return meddle_with(number);
  }
}

void Crowd::meddle_with(int number) {
  const auto& pull = hub_.pull(number);
  switch (random_.below(20)) {
    case 0:
    case 1: return push_to(number, pull.author);
    case 2:
    case 3: return retarget(number);
    case 4: return review(number, anybody(), ReviewState::approved);
    case 5: return review(number, anybody(), ReviewState::changes_requested);
    case 6: return dismiss(number);
    case 7: return toggle_label(number);
    case 8: return toggle_open(number);
    case 9: return press_merge_button(number);
    case 10: return push_hotfix();
    case 11: return update_branch(number);
    case 12: return toggle_draft(number);
    case 13:
    case 14: return request_review(number);
    case 15:
    case 16: {
      const auto approver = reviewer_for(number);
      push_to(number, approver);
      if (random_.percent(75)) review(number, approver, ReviewState::approved);
      return ci_.finish_runs_on(pull.head);
    }
    case 17:
      journal_.note("carol gives #{} a topic", number);
      return hub_.set_label(number, fmt::format("topic: {}", hub_.tick), true, "carol");
    default: return ci_.meddle_with(pull.head);
  }
}

void Crowd::command_at_random(int number) {
  const auto by = anybody();
  switch (random_.below(12)) {
    case 0: return command(number, by, Verb::merge, "merge");
    case 1: return command(number, by, Verb::merge, "merge -g");
    case 2: return command(number, by, Verb::merge, "merge -r");
    case 3: return command(number, by, Verb::merge_ignoring, "merge -i");
    case 4:
    case 5: return command(number, by, Verb::merge_forced, "merge -f \"cannot wait\"");
    case 6:
    case 7: return command(number, by, Verb::cancel, "cancel");
    case 8: return command(number, by, Verb::revert, revert_words);
    case 9: return command(number, by, Verb::rebase, "rebase");
    case 10:
      command(number, by, Verb::trial, "try");
      if (random_.percent(50)) sequels_.emplace_back([this, number] { push_to(number, hub_.pull(number).author); });
      return;
    default: return command(number, by, Verb::status, "status");
  }
}

void Crowd::command(int number, const std::string& by, Verb verb, const std::string& words) {
  const bool ranks = oracle_.books.queue && verb == Verb::merge && random_.percent(30);
  const auto line = ranks ? words + (role_held_by(by) >= Role::maintain ? " -p high" : " -p low") : words;
  if (ranks) journal_.count("commands: with a priority");
  const auto id = hub_.comment(number, by, "@mergebot " + line).id;
  oracle_.books.orders.push_back(
      {verb, number, by, verb == Verb::rebase || words.ends_with("-r"), id, hub_.tick, hub_.now()});
  if (oracle_.books.orders.back().merges()) just_asked_on_ = number;
  if (verb == Verb::revert && has_landed(number) && random_.percent(40)) hurry(number);
  journal_.count("commands");
  journal_.note("{} says on #{}: {} (comment {})", by, number, line, id);
}

void Crowd::push_to(int number, const std::string& by) {
  const auto& hosted = hub_.hosted(number);
  if (!hosted.now.pull.open) return;
  const auto head = write_for(number, hosted.lower, hub_.tip(hosted.ref), by);
  journal_.note("{} pushes {} to #{}", by, short_sha(head), number);
  if (by != hosted.now.pull.author) journal_.count("people: pushes to another's PR");
  hub_.move_branch(hosted.ref, head, by);
}

/// GitHub's button, which merges the base in.
void Crowd::update_branch(int number) {
  const auto& hosted = hub_.hosted(number);
  const auto& pull = hosted.now.pull;
  const auto tip = hub_.tip(pull.base);
  const auto tree = hub_.history.place(pull.head, tip, tip);
  if (!pull.open || tree.empty() || hub_.history.is_ancestor(tip, pull.head)) return;
  const auto by = reviewer_for(number);
  const git::Signature signature{by, by + "@example.invalid", hub_.now()};
  const auto head = hub_.history.add_commit({"", tree, {pull.head, tip}, signature, signature, "Merge the base\n"});
  journal_.note("{} updates #{} to {}", by, number, short_sha(head));
  hub_.move_branch(hosted.ref, head, by);
}

void Crowd::toggle_draft(int number) {
  const auto& pull = hub_.pull(number);
  if (!pull.open) return;
  journal_.note("{} marks #{} as {}", pull.author, number, pull.draft ? "ready" : "a draft");
  journal_.count("people: drafts begun or ended");
  hub_.set_draft(number, !pull.draft);
  if (!pull.draft && random_.percent(50)) hurry(number);
}

void Crowd::request_review(int number) {
  const auto& state = hub_.hosted(number).now;
  if (!state.pull.open || state.reviews.empty()) return;
  const auto reviewer = state.reviews.back().reviewer;
  journal_.note("{} asks {} to review #{} again", state.pull.author, reviewer, number);
  journal_.count("people: reviews requested again");
  hub_.request_review(number, reviewer);
}

void Crowd::start_ci_afresh(int number) {
  if (random_.percent(40)) return push_to(number, hub_.pull(number).author);
  toggle_open(number);
  toggle_open(number);
}

void Crowd::retarget(int number) {
  const auto& pull = hub_.pull(number);
  if (!pull.open) return;
  const std::string base = pull.base == trunk_branch ? release_branch : trunk_branch;
  // It could bring trunk's policy files into the PR, and PRs that edit the policy are not played.
  const auto paths = hub_.history.changed_paths(hub_.history.merge_base(pull.head, hub_.tip(base)).value(), pull.head);
  if (std::ranges::any_of(paths, [](const std::string& path) { return path.starts_with(".github/"); })) return;
  journal_.count("people: retargets");
  const auto by = random_.percent(25) ? "carol" : pull.author;
  journal_.note("{} retargets #{} to {}", by, number, base);
  hub_.retarget(number, base, by);
  if (random_.percent(50)) hurry(number);
}

void Crowd::review(int number, const std::string& by, ReviewState state) {
  if (by == hub_.pull(number).author) return;
  journal_.note("{} {} #{}", by, state == ReviewState::approved ? "approves" : "asks for changes to", number);
  hub_.review(number, by, state);
}

void Crowd::dismiss(int number) {
  const auto& reviews = hub_.hosted(number).now.reviews;
  if (reviews.empty() || reviews.back().state == ReviewState::dismissed) return;
  journal_.note("carol dismisses the review of {} on #{}", reviews.back().reviewer, number);
  hub_.dismiss(number, reviews.size() - 1, "carol");
}

void Crowd::toggle_label(int number) {
  const bool wanted = !includes(hub_.pull(number).labels, blocking_label);
  journal_.note("carol {} the blocking label of #{}", wanted ? "adds" : "removes", number);
  hub_.set_label(number, blocking_label, wanted, "carol");
}

void Crowd::toggle_open(int number) {
  const auto& pull = hub_.pull(number);
  if (pull.merged || hub_.tip(hub_.hosted(number).ref) != pull.head) return;
  journal_.note("{} {} #{}", pull.author, pull.open ? "closes" : "reopens", number);
  hub_.set_open(number, !pull.open, pull.author);
}

void Crowd::press_merge_button(int number) {
  const auto& pull = hub_.pull(number);
  if (!pull.open || !is_base(pull.base)) return;
  const auto tip = hub_.tip(pull.base);
  if (hub_.history.place(pull.head, tip, tip) == hub_.history.commit(tip).tree) return;
  try {
    const auto method = random_.one_of({MergeMethod::squash, MergeMethod::merge, MergeMethod::rebase});
    const auto commit = hub_.merge({number, pull.head, method}, "carol");
    journal_.note("carol merges #{} with the button, as {}", number, short_sha(commit));
    oracle_.merged_by_hand(number);
  } catch (const forge::Refused&) {
    journal_.note("carol finds the button of #{} grey", number);
  }
}

void Crowd::push_hotfix() {
  const std::string branch = random_.percent(15) ? release_branch : trunk_branch;
  const auto commit = hub_.write(hub_.tip(branch), next_change(0, "carol"), "carol");
  journal_.note("carol pushes the hotfix {} to {}", short_sha(commit), branch);
  hub_.move_branch(branch, commit, "carol");
  oracle_.pushed_by_hand(branch);
}

}  // namespace mergebot::simulation
