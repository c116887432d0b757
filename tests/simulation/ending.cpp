#include "simulation/ending.hpp"

#include <algorithm>

#include "core/model/effect.hpp"
#include "simulation/backports.hpp"
#include "simulation/evidence.hpp"
#include "store/audit.hpp"

namespace mergebot::simulation {
namespace {

/// "Merge started" is no ending.
Strings words_that_end(const Order& order) {
  const std::string refused = "does not have permission";
  switch (order.verb) {
    case Verb::status: return {"### Status"};
    case Verb::cancel: return {"### Merge cancelled", "nothing to cancel", "will not be tried again", refused};
    case Verb::revert: return {"reverted", "nothing to revert", refused};
    case Verb::trial: return {"### Try passed", "### Try failed", refused};
    case Verb::rebase: return {"### Rebase", "No rebase is needed", refused};
    default:
      return {"### Merged", "### Merge failed", "### Command refused", "### Merge cancelled", "has already landed"};
  }
}

void check_answers(const Books& books, Journal& journal) {
  // Merges or tries of one PR can share their ending. Every other command has a reply to itself.
  std::set<std::pair<Verb, std::int64_t>> taken;
  for (const auto& order : books.orders) {
    const auto words = words_that_end(order);
    const auto answer = std::ranges::find_if(books.replies, [&](const Comment& reply) {
      return reply.issue == order.pull && reply.id > order.comment && !taken.contains({order.verb, reply.id}) &&
             std::ranges::any_of(words, [&](const std::string& word) { return contains(reply.body, word); });
    });
    if (answer == books.replies.end()) {
      journal.fail(fmt::format("the command {} on #{} has no final answer", order.comment, order.pull));
    } else if (!order.merges() && order.verb != Verb::trial) {
      taken.emplace(order.verb, answer->id);
    }
  }
}

void check_audit(const Books& books, const std::vector<store::AuditEntry>& log, Journal& journal) {
  std::map<int, int> surplus;
  for (const auto& order : books.orders) --surplus[order.pull];
  for (const auto& entry : log) {
    if (entry.action == "task_failed") journal.fail("a task failed: " + entry.detail);
    if (entry.action == "command") ++surplus[entry.pull];
  }
  for (const auto& [pull, count] : surplus) {
    if (count != 0) journal.fail(fmt::format("a command on #{} {}", pull, count > 0 ? "ran twice" : "never ran"));
  }
}

/// A conflict with what came after it is the one thing that may keep it there.
void check_undone(const Books& books, const Arrival& astray, Journal& journal) {
  const auto said = [&](std::string_view words) {
    return std::ranges::any_of(
        books.replies, [&](const Comment& reply) { return reply.issue == astray.pull && contains(reply.body, words); });
  };
  if (astray.reverted == 0 && !said("conflicts in")) {
    journal.fail(fmt::format("#{} was left on a base that it was not approved for", astray.pull));
  }
  if (!said(astray.commit)) journal.fail(fmt::format("nobody was told that #{} went astray", astray.pull));
}

/// A late push can arrive after the button has put the PR on another base. The labels may then speak of either.
bool met_a_merge_elsewhere(const Books& books, const Arrival& own) {
  return std::ranges::any_of(books.arrivals, [&](const Arrival& other) {
    return other.pull == own.pull && !other.by_bot && other.branch != own.branch && other.reverted > own.arrived;
  });
}

void check_arrivals(Hub& hub, const Books& books, Journal& journal) {
  std::map<int, Arrival> latest;
  for (const auto& arrival : books.arrivals) {
    latest[arrival.pull] = arrival;
    const auto told = std::ranges::count_if(books.replies, [&](const Comment& reply) {
      return reply.issue == arrival.pull && reply.body.starts_with("### Merged") &&
             contains(reply.body, arrival.commit);
    });
    if (arrival.astray) check_undone(books, arrival, journal);
    if (arrival.by_bot && !arrival.astray && told != 1)
      journal.fail(fmt::format("a landing of #{} was announced {} times", arrival.pull, told));
  }
  for (const auto& [number, arrival] : latest) {
    const bool stands = arrival.reverted == 0;
    const auto& labels = hub.pull(number).labels;
    if (stands && (!arrival.by_bot || met_a_merge_elsewhere(books, arrival))) continue;
    if (includes(labels, merged_label) != stands || includes(labels, reverted_label) == stands) {
      journal.fail(
          fmt::format("#{} {} but is labelled [{}]", number, stands ? "landed" : "was reverted", join(labels, ", ")));
    }
  }
}

}  // namespace

void check_ending(Hub& hub, const Books& books, store::Db& db, Journal& journal) {
  const auto log = store::audit_entries_under(db, "", {.limit = 10'000});
  check_audit(books, log, journal);
  check_outside_landings(books, log, journal);
  check_notices(books, journal);
  check_answers(books, journal);
  for (const auto& hosted : hub.pulls) {
    const auto& pull = hosted.now.pull;
    if (includes(pull.labels, merging_label)) journal.fail(fmt::format("#{} is left with `merging`", pull.number));
    if (is_owed_a_backport(hub, books, pull.number)) journal.fail(fmt::format("#{} got no backport", pull.number));
  }
  check_arrivals(hub, books, journal);
}

}  // namespace mergebot::simulation
