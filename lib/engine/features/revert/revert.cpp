#include "engine/features/revert/revert.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/markdown.hpp"
#include "engine/facts/landed.hpp"
#include "engine/features/revert/outcome.hpp"
#include "engine/features/revert/plan.hpp"
#include "engine/landing/base_branch.hpp"
#include "engine/landing/proposal.hpp"
#include "engine/landing/proposal_branch.hpp"
#include "engine/landing/refusals.hpp"
#include "engine/repo/outbox.hpp"

namespace mergebot::engine {
namespace {

/// A change of the settings ends the wait sooner.
constexpr Duration hold_of_a_paused_revert = std::chrono::minutes(1);

constexpr const char* nothing_landed =
    "This PR has not landed, so there is nothing to revert. To stop a merge that is waiting, use `cancel`.";
constexpr const char* landed_since =
    "Nothing was reverted: this PR has landed again since the revert was asked for. If the new landing is at fault "
    "too, ask again.";

/// Binds a request to a landing, and passes it to the lane of that landing's branch.
struct FindRevert {
  static constexpr Kind kind{
      .name = "find_revert", .lane = pull_lane, .ordered = true, .urgency = forge::Urgency::landing};
  int number = 0;
  RevertOrder order;
  Sha commit;                  // if given, nothing happens unless this is still the PR's latest, unreverted landing
  std::string role = "write";  // the requester's; below that, replies count towards the hourly limit
  Instant written_at;

  void fields(auto& each) {
    order.pull = number;
    each("requester", order.requester);
    each("reason", order.reason);
    each("class", order.classification);
    each("link", order.link);
    each("commit", commit);
    each("role", role);
    each("written_at", written_at);
  }
};

struct RevertOnBranch : FindRevert {
  static constexpr Kind kind{.name = "revert", .lane = branch_lane, .writes = true, .urgency = forge::Urgency::landing};
  std::string branch;
  std::int64_t request = 0;

  void fields(auto& each) {
    FindRevert::fields(each);
    each("branch", branch);
    each("request", request);
  }
};

Invocation invocation_of_revert(const FindRevert& task, Run& run) {
  return {{.number = task.number},
          {.login = task.order.requester, .role = role_named(task.role).value_or(Role::none)},
          run};
}

Step refuse_revert(const FindRevert& task, Run& run, const std::string& why) {
  return refuse(invocation_of_revert(task, run), why);
}

template <typename Task>
Step give_up_revert(const BranchPorts& /*ports*/, const Task& task, Run& run, const std::string& error) {
  return refuse_revert(task, run,
                       fmt::format("The bot could not revert this PR: {}\n\nAsk again; if it fails again, show this "
                                   "to the bot's admins.",
                                   markdown::code(error, 1000)));
}

Step announce_revert_pull(const RevertOnBranch& task, Run& run, const Proposed& proposed) {
  if (!proposed.refusal.empty()) return refuse_revert(task, run, "Nothing was reverted. " + proposed.refusal);
  const auto& proposal = proposed.proposal;
  if (!proposed.is_new) {
    return refuse_revert(task, run,
                         fmt::format("#{} is open already to revert this PR. Approve and merge it, or close "
                                     "it and ask again.",
                                     proposal.number));
  }
  const auto& order = task.order;
  const auto what = fmt::format("{} on {} in #{}", proposal.landed_commit, proposal.base, proposal.number);
  return run.done([&](const Transaction& tx) {
    store::number_proposal(tx.db, proposal.id, proposal.number);
    emit(tx, order.pull,
         {Audit{order.requester, "revert_proposed", revert_text::audit_detail(order, what)},
          PostComment{revert_text::proposed(proposal.number, proposal.note)}});
    // It may have landed before its number was known here.
    tx.schedule(FollowRevertPull{proposal.number, proposal.base});
    look_at_proposal_branch(tx, proposal.number);
  });
}

Step propose_revert(const BranchPorts& ports, const RevertOnBranch& task, Run& run, const RevertPlan& plan,
                    const std::string& why_review) {
  const auto& landing = plan.landing;
  store::Proposal proposal{.purpose = std::string(store::to_revert),
                           .landed_commit = landing.commit,
                           .base = landing.branch,
                           .head_branch = fmt::format("revert-{}-{}", landing.pull.number, short_sha(landing.commit)),
                           .head = plan.reverts.back().commit,
                           .title = revert_text::title(plan.pulls.back()),
                           .body = revert_text::description(task.order, plan.pulls, why_review),
                           .note = why_review};
  auto proposed = propose(ports.landing, std::move(proposal), [&](const Transaction& tx, std::int64_t id) {
    for (auto revert : plan.reverts) {
      revert.proposal = id;
      store::add_revert(tx.db, tx.repo, revert);
    }
  });
  if (!proposed.refusal.empty()) proposed.refusal += "\n\n" + revert_text::by_hand(landing.branch, plan.pulls);
  return announce_revert_pull(task, run, proposed);
}

Step push_revert(const BranchPorts& ports, const RevertOnBranch& task, Run& run, const RevertPlan& plan) {
  const auto result = push_reverts(ports.landing, plan.reverts);
  if (result.status == git::PushStatus::pushed) return run.done();
  if (result.status == git::PushStatus::moved) return run.wait_a_moment();

  const auto refusal = push_refusal(result, task.branch, ports.repo);
  if (result.status == git::PushStatus::protected_branch) return propose_revert(ports, task, run, plan, refusal);
  return refuse_revert(
      task, run, fmt::format("Nothing was reverted. {}\n\n{}", refusal, revert_text::by_hand(task.branch, plan.pulls)));
}

std::optional<std::string> why_review_plan(const BranchPorts& ports, const RevertPlan& plan) {
  // Undoing it only restores what had been reviewed there.
  if (plan.landing.astray()) return std::nullopt;
  const auto& last = plan.reverts.back();
  const auto& settings = ports.repo.settings().merge;
  RevertRisks risks{.age = ports.repo.now() - plan.landing.time};
  if (!ports.repo.takes_merges(last.branch)) risks.closed_branch = last.branch;
  for (const auto& changed : ports.mirror.changed_paths(last.former_tip, last.commit)) {
    const bool names_owners =
        settings.code_owners && (changed.path == "CODEOWNERS" || changed.path.ends_with("/CODEOWNERS"));
    if (is_policy_file(changed.path) || names_owners) risks.policy_files.push_back(changed.path);
  }
  return why_revert_needs_review(risks, settings.revert_max_age);
}

/// A command that is found late can be about a landing that somebody else has reverted since.
bool is_about_an_earlier_landing(const Repo& repo, const RevertOnBranch& task, const store::Landing& landing) {
  const auto reverted_at = repo.query(store::last_reverted_at, task.number);
  // A landing that was not the bot's has no time, but it came after the revert.
  return reverted_at &&
         (*reverted_at > task.written_at || std::chrono::floor<std::chrono::seconds>(landing.time) > task.written_at);
}

/// Why there is nothing here for this request to undo.
std::optional<std::string> nothing_to_undo(const BranchPorts& ports, const RevertOnBranch& task,
                                           const std::optional<store::Landing>& landing) {
  if (!landing) return nothing_landed;
  if (!landing->revert_commit.empty()) {
    const auto first = ports.repo.read([&](store::Db& db) { return store::confirmed_revert(db, landing->id); });
    return revert_text::done_already(landing->revert_commit, first ? std::optional(first->order) : std::nullopt);
  }
  const auto& meant = task.commit;
  const bool same = (meant.empty() || meant == landing->commit) && landing->branch == task.branch;
  return same && !is_about_an_earlier_landing(ports.repo, task, *landing) ? std::nullopt
                                                                          : std::optional<std::string>(landed_since);
}

/// Asks the forge nothing unless something is in doubt or a revert PR is out.
void bring_reverts_up_to_date(const BranchPorts& ports, const RevertOnBranch& task) {
  const auto& branch = task.branch;
  settle_doubts(ports.landing, branch);

  const auto proposal = ports.repo.read([&](store::Db& db) {
    const auto landing = store::latest_landing(db, ports.repo.id, task.number);
    return landing ? store::latest_proposal(db, ports.repo.id, store::to_revert, landing->commit, branch)
                   : std::nullopt;
  });
  if (proposal && proposal->number != 0) follow_revert_pull(ports, proposal->number);
}

Step hold_revert(const RevertOnBranch& task, Run& run) {
  return run.wait_until(run.repo().now() + hold_of_a_paused_revert, [&](const Transaction& tx) {
    if (run.started()) return;
    run.mark_started(tx);
    answer(tx, invocation_of_revert(task, run),
           {PostComment{"This revert is held, because the bot is paused. It goes ahead by itself when an admin sets "
                        "`mode: active`."}});
  });
}

Step revert_on_branch(const BranchPorts& ports, const RevertOnBranch& task, Run& run) {
  const auto& order = task.order;

  const auto known = ports.repo.query(store::latest_landing, task.number);
  const bool paused = ports.repo.settings().mode == BotMode::paused && !(known && known->astray());
  if (paused && run.started()) return hold_revert(task, run);
  bring_reverts_up_to_date(ports, task);
  // An earlier run may have pushed, and never heard the answer.
  if (ports.repo.query(store::has_reverted_for, order.pull, task.request)) {
    return run.done();
  }
  const auto pull = ports.pulls.pull(order.pull);
  const auto landing = locate_landing(ports, pull);
  if (landing && landing->commit == task.commit && landing->branch != task.branch) {
    auto renamed = task;
    renamed.branch = landing->branch;
    return run.done([&](const Transaction& tx) { tx.schedule(renamed); });
  }
  if (const auto why = nothing_to_undo(ports, task, landing)) return refuse_revert(task, run, *why);
  if (paused) return hold_revert(task, run);
  if (const auto earlier = resume_proposal(ports.landing, store::to_revert, landing->commit, landing->branch)) {
    return announce_revert_pull(task, run, *earlier);
  }
  const auto plan = plan_revert(ports, order, task.request, pull, *landing);
  if (!plan.refusal.empty()) return refuse_revert(task, run, plan.refusal);
  if (const auto why = why_review_plan(ports, plan)) return propose_revert(ports, task, run, plan, *why);
  // The bot may have been paused while this was worked out.
  if (ports.repo.query(store::repo).revision != ports.repo.revision) return run.again();
  return push_revert(ports, task, run, plan);
}

Step find_what_to_revert(const BranchPorts& ports, const FindRevert& task, Run& run) {
  // First, because a doubt turns into a landing and never the other way.
  const auto doubts = ports.repo.query(store::landings_in_doubt_of, task.number);
  const auto landing = !doubts.empty() ? doubts.front() : locate_landing(ports, ports.pulls.pull(task.number));
  if (!landing) return refuse_revert(task, run, nothing_landed);

  RevertOnBranch bound{task, landing->branch, run.id()};
  if (bound.commit.empty() && doubts.empty()) bound.commit = landing->commit;
  return run.done([&](const Transaction& tx) { tx.schedule(bound); });
}

}  // namespace

Duties<BranchPorts> revert_duties() {
  return {{find_what_to_revert, {.give_up = give_up_revert}}, {revert_on_branch, {.give_up = give_up_revert}}};
}

Step run_revert(const Invocation& invocation, const RevertCommand& command) {
  const auto& [remark, commenter, run] = invocation;
  const FindRevert request{
      .number = remark.number,
      .order = {remark.number, commenter.login, command.message, command.classification, remark.url},
      .role = std::string(name_of(commenter.role)),
      .written_at = remark.written_at};
  return run.done([&](const Transaction& tx) { tx.schedule(request); });
}

void tell_reverts(const Transaction& tx, const RevertWanted& wanted) {
  tx.schedule(FindRevert{
      .number = wanted.order.pull, .order = wanted.order, .commit = wanted.landed_commit, .written_at = tx.now});
}

void tell_reverts(const Transaction& tx, const LandingConfirmed& news) {
  const auto& landing = news.landing;
  if (!landing.astray()) return;
  const auto reason =
      fmt::format("It was approved and tested for {}, and its base became {} while it was being merged.",
                  landing.pull.base, landing.branch);
  tell_reverts(
      tx, RevertWanted{{.pull = landing.pull.number, .reason = reason, .classification = "landrace"}, landing.commit});
}

void tell_reverts(const Transaction& tx, const PolicyChanged& /*news*/) {
  store::release_waiting_tasks(tx.db, tx.repo, RevertOnBranch::kind.name, tx.now);
}

}  // namespace mergebot::engine
