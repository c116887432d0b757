#include "simulation/people.hpp"

#include <algorithm>
#include <utility>

#include "core/model/effect.hpp"

namespace mergebot::simulation {
namespace {

constexpr const char* revert_words = "revert -m \"it broke\" -c nosignal";

}  // namespace

Crowd::Crowd(Hub& hub, Oracle& oracle, Random& random, Journal& journal)
    : hub_(hub), oracle_(oracle), random_(random), journal_(journal), most_pulls_(random.between(1, 4)) {}

std::string Crowd::anybody() { return random_.one_of({"alice", "bob", "carol", "carol", "oscar", "sam"}); }

std::string Crowd::reviewer_for(int number) { return hub_.pull(number).author == "bob" ? "alice" : "bob"; }

/// Every change is unlike any other, so a tree shows which head it came from.
Files Crowd::next_change(int number) {
  const auto edit = std::to_string(++edits_);
  Files files{{fmt::format("pull-{}/{}.txt", number, edit), edit}};
  if (random_.percent(12)) files["shared.txt"] = edit;
  return files;
}

void Crowd::act() {
  if (const int asked_on = std::exchange(just_asked_on_, 0); asked_on != 0 && random_.percent(35)) {
    return have_second_thoughts(asked_on);
  }
  const int open_slots = most_pulls_ - static_cast<int>(hub_.pulls.size());
  if (hub_.pulls.empty() || (open_slots > 0 && random_.percent(40))) return open_pull();
  for (auto& [commit, each] : hub_.runs) {
    if (each.run.outcome == Outcome::pending && each.run.event == "push" && random_.percent(35)) finish_run(each);
  }
  const int number = 1 + random_.below(hub_.pulls.size());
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
  const auto head = hub_.write(hub_.tip(base), next_change(static_cast<int>(hub_.pulls.size()) + 1), author);
  hub_.ci_starts = !random_.percent(3);
  const int number = hub_.open_pull(author, base, lower, head);
  hub_.ci_starts = true;
  journal_.note("{} opens #{} at {} against {}", author, number, short_sha(head), base);
  if (random_.percent(15)) push_hotfix();
  if (random_.percent(80)) review(number, reviewer_for(number), ReviewState::approved);
  if (random_.percent(65)) finish_run_of(number);
  if (random_.percent(30)) command(number, author, Verb::merge, "merge");
}

void Crowd::help_along(int number) {
  const auto& [since, pull, reviews] = hub_.hosted(number).now;
  const auto& arrivals = oracle_.books.arrivals;
  const bool landed =
      std::ranges::any_of(arrivals, [&](const Arrival& each) { return each.pull == number && each.reverted == 0; });
  if (landed) return random_.percent(60) ? command(number, "bob", Verb::revert, revert_words) : push_hotfix();
  if (!pull.open) return toggle_open(number);
  if (includes(pull.labels, blocking_label)) return toggle_label(number);
  if (reviews.empty() || reviews.back().state != ReviewState::approved)
    return review(number, reviewer_for(number), ReviewState::approved);
  if (reviews.back().commit != pull.head && random_.percent(60))
    return review(number, reviewer_for(number), ReviewState::approved);
  const auto run = hub_.runs.find(pull.head);
  if (run == hub_.runs.end() && random_.percent(50)) return push_to(number);
  const auto outcome = run == hub_.runs.end() ? Outcome::stale : run->second.run.outcome;
  if (outcome == Outcome::failure && random_.percent(60)) return rerun_ci(number);
  const bool asked = includes(pull.labels, merging_label);
  if (outcome == Outcome::pending && (asked || random_.percent(35))) return finish_run(run->second);
  const bool behind = !hub_.history.is_ancestor(hub_.tip(pull.base), pull.head);
  if (behind && random_.percent(35)) return command(number, "bob", Verb::merge, "merge -r");
  command(number, pull.author, Verb::merge, "merge");
}

void Crowd::have_second_thoughts(int number) {
  if (hub_.hosted(number).lower != 0 && random_.percent(50)) number = hub_.hosted(number).lower;
  switch (random_.below(8)) {
    case 0:
    case 1: return command(number, "bob", Verb::cancel, "cancel");
    case 2:
    case 3: push_to(number); return finish_run_of(number);
    case 4: return retarget(number);
    case 5: return dismiss(number);
    case 6: return command(number, "bob", Verb::merge, "merge");
    default: return meddle_with(number);
  }
}

void Crowd::meddle_with(int number) {
  const auto& pull = hub_.pull(number);
  switch (random_.below(13)) {
    case 0:
    case 1:
    case 2: return push_to(number);
    case 3: return retarget(number);
    case 4: return review(number, anybody(), ReviewState::approved);
    case 5: return review(number, anybody(), ReviewState::changes_requested);
    case 6: return dismiss(number);
    case 7: return toggle_label(number);
    case 8: return toggle_open(number);
    case 9: return press_merge_button(number);
    case 10: return push_hotfix();
    case 11: return rerun_ci(number);
    default:
      if (hub_.runs.contains(pull.head)) finish_job(hub_.runs.at(pull.head));
  }
}

void Crowd::command_at_random(int number) {
  const auto by = anybody();
  switch (random_.below(11)) {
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
    default: return command(number, by, Verb::status, "status");
  }
}

void Crowd::command(int number, const std::string& by, Verb verb, const std::string& words) {
  const auto id = hub_.comment(number, by, "@mergebot " + words).id;
  oracle_.books.orders.push_back(
      {verb, number, by, verb == Verb::rebase || words.ends_with("-r"), id, hub_.tick, hub_.now()});
  if (oracle_.books.orders.back().merges()) just_asked_on_ = number;
  journal_.count("commands");
  journal_.note("{} says on #{}: {} (comment {})", by, number, words, id);
}

void Crowd::push_to(int number) {
  const auto& hosted = hub_.hosted(number);
  const auto& pull = hosted.now.pull;
  if (!pull.open) return;
  const auto head = hub_.write(hub_.tip(hosted.ref), next_change(number), pull.author);
  journal_.note("{} pushes {} to #{}", pull.author, short_sha(head), number);
  hub_.move_branch(hosted.ref, head, pull.author);
}

void Crowd::retarget(int number) {
  const auto& pull = hub_.pull(number);
  if (!pull.open || hub_.hosted(number).retargeted_at != 0) return;
  const std::string base = pull.base == trunk_branch ? release_branch : trunk_branch;
  journal_.note("{} retargets #{} to {}", pull.author, number, base);
  hub_.retarget(number, base, pull.author);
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
  const auto commit = hub_.write(hub_.tip(branch), next_change(0), "carol");
  journal_.note("carol pushes the hotfix {} to {}", short_sha(commit), branch);
  hub_.move_branch(branch, commit, "carol");
}

void Crowd::rerun_ci(int number) {
  const auto run = hub_.runs.find(hub_.pull(number).head);
  if (run == hub_.runs.end() || run->second.run.outcome != Outcome::failure) return;
  journal_.note("bob re-runs the CI of #{}", number);
  hub_.rerun(run->second);
}

void Crowd::finish_job(HostedRun& hosted_run) {
  if (hosted_run.run.outcome != Outcome::pending) return;
  const bool fails = random_.percent(12);
  journal_.note("a job {} on {} ({})", fails ? "fails" : "passes", short_sha(hosted_run.run.head),
                hosted_run.run.branch);
  hub_.finish_job(hosted_run, fails ? Outcome::failure : Outcome::success);
}

void Crowd::finish_run(HostedRun& hosted_run) {
  while (hosted_run.run.outcome == Outcome::pending) finish_job(hosted_run);
}

void Crowd::finish_run_of(int number) {
  if (const auto run = hub_.runs.find(hub_.pull(number).head); run != hub_.runs.end()) finish_run(run->second);
}

bool Crowd::finish_all_ci() {
  const Tick before = hub_.tick;
  for (auto& [commit, each] : hub_.runs) finish_run(each);
  return hub_.tick != before;
}

}  // namespace mergebot::simulation
