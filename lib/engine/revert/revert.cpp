#include "engine/revert/revert.hpp"

#include <fmt/core.h>

#include <utility>
#include <variant>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "engine/branches.hpp"
#include "engine/outbox.hpp"
#include "engine/policy.hpp"
#include "engine/refusals.hpp"
#include "engine/revert/landed.hpp"
#include "engine/revert/outcome.hpp"
#include "engine/revert/plan.hpp"
#include "engine/revert/proposal.hpp"

namespace mergebot::engine {
namespace {

/// A change of the settings ends the wait sooner.
constexpr Duration hold_of_a_paused_revert = std::chrono::minutes(1);

constexpr const char* nothing_landed =
    "This PR has not landed, so there is nothing to revert. To stop a merge that is waiting, use `cancel`.";
constexpr const char* landed_since =
    "Nothing was reverted: this PR has landed again since the revert was asked for. If the new landing is at fault "
    "too, ask again.";

RevertOrder revert_order_of(const Context& context) {
  const auto& fields = context.task.fields;
  return {context.task.number, fields.at("requester"), fields.at("reason"), fields.at("class"), fields.at("link")};
}

Invocation revert_invocation_of(const Context& context) {
  const auto& fields = context.task.fields;
  return {{.number = context.task.number},
          {.login = fields.at("requester"), .role = role_named(fields.at("role")).value_or(Role::none)}};
}

void refuse_revert(Context& context, const std::string& why) { refuse(context, revert_invocation_of(context), why); }

void give_up_revert(Context& context, const std::string& error) {
  refuse_revert(context, fmt::format("The bot could not revert this PR: {}\n\nAsk again; if it fails again, show this "
                                     "to the bot's admins.",
                                     markdown::code(error, 1000)));
}

void announce_revert_pull(Context& context, const Proposed& proposed) {
  if (!proposed.refusal.empty()) return refuse_revert(context, "Nothing was reverted. " + proposed.refusal);
  const auto& proposal = proposed.proposal;
  if (!proposed.is_new) {
    return refuse_revert(context, fmt::format("#{} is open already to revert this PR. Approve and merge it, or close "
                                              "it and ask again.",
                                              proposal.number));
  }
  const auto order = revert_order_of(context);
  const auto what = fmt::format("{} on {} in #{}", proposal.landed_commit, proposal.base, proposal.number);
  context.finish([&](const Transaction& tx) {
    store::number_proposal(tx.db, proposal.id, proposal.number);
    emit(tx, order.pull,
         {Audit{order.requester, "revert_proposed", revert_text::audit_detail(order, what)},
          PostComment{revert_text::proposed(proposal.number, proposal.note)}});
    // It may have landed before its number was known here.
    tx.schedule(settle_reverts_task, proposal.number, {{"branch", proposal.base}});
  });
}

void propose_revert(Context& context, const RevertPlan& plan, const std::string& why_review) {
  const auto& landing = plan.landing;
  store::Proposal proposal{.purpose = std::string(store::to_revert),
                           .landed_commit = landing.commit,
                           .base = landing.branch,
                           .head_branch = fmt::format("revert-{}-{}", landing.pull.number, short_sha(landing.commit)),
                           .head = plan.reverts.back().commit,
                           .title = revert_text::title(plan.pulls.back()),
                           .body = revert_text::description(revert_order_of(context), plan.pulls, why_review),
                           .note = why_review};
  auto proposed = propose(context, std::move(proposal), [&](const Transaction& tx, std::int64_t id) {
    for (auto revert : plan.reverts) {
      revert.proposal = id;
      store::add_revert(tx.db, tx.repo, revert);
    }
  });
  if (!proposed.refusal.empty()) proposed.refusal += "\n\n" + revert_text::by_hand(landing.branch, plan.pulls);
  announce_revert_pull(context, proposed);
}

void push_revert(Context& context, RevertPlan plan) {
  const auto& branch = plan.landing.branch;
  context.write([&](const Transaction& tx) {
    for (auto& revert : plan.reverts) revert.id = store::add_revert(tx.db, tx.repo, revert);
  });
  const auto result = context.mirror().push({{.ref = "refs/heads/" + branch, .target = plan.reverts.back().commit}});
  if (result.status == git::PushStatus::pushed) {
    return context.finish([&](const Transaction& tx) {
      for (const auto& revert : plan.reverts) record_revert(context, tx, revert);
    });
  }
  if (result.status == git::PushStatus::moved) throw TransientError("the branch moved, so the revert is built again");
  context.write([&](const Transaction& tx) {
    for (const auto& revert : plan.reverts) store::forget_revert(tx.db, revert.id);
  });
  const auto refusal = push_refusal(result, branch, context.bot().login);
  if (result.status == git::PushStatus::protected_branch) return propose_revert(context, plan, refusal);
  refuse_revert(context,
                fmt::format("Nothing was reverted. {}\n\n{}", refusal, revert_text::by_hand(branch, plan.pulls)));
}

std::optional<std::string> why_review_plan(const Context& context, const RevertPlan& plan) {
  const auto& last = plan.reverts.back();
  Strings rules_files;
  for (const auto& changed : context.mirror().changed_paths(last.former_tip, last.commit)) {
    if (is_rules_file(changed.path)) rules_files.push_back(changed.path);
  }
  return why_revert_needs_review(rules_files, context.now() - plan.landing.time,
                                 context.settings().merge.revert_max_age);
}

/// A command that is found late can be about a landing that somebody else has reverted since.
bool is_about_an_earlier_landing(const Context& context, const store::Landing& landing) {
  const auto given = context.task.fields.find("written_at");
  const auto reverted_at =
      context.read([&](store::Db& db) { return store::last_reverted_at(db, context.repo.id, context.task.number); });
  if (!reverted_at || given == context.task.fields.end()) return false;
  const Instant written_at(Duration(std::stoll(given->second)));
  // A landing that was not the bot's has no time, but it came after the revert.
  return *reverted_at > written_at || std::chrono::floor<std::chrono::seconds>(landing.time) > written_at;
}

/// Why there is nothing here for this request to undo.
std::optional<std::string> nothing_to_undo(const Context& context, const std::optional<store::Landing>& landing) {
  if (!landing) return nothing_landed;
  if (!landing->revert_commit.empty()) {
    const auto first = context.read([&](store::Db& db) { return store::confirmed_revert(db, landing->id); });
    return revert_text::done_already(landing->revert_commit, first ? std::optional(first->order) : std::nullopt);
  }
  const auto& meant = context.task.fields.at("commit");
  const bool same = (meant.empty() || meant == landing->commit) && landing->branch == context.task.fields.at("branch");
  return same && !is_about_an_earlier_landing(context, *landing) ? std::nullopt
                                                                 : std::optional<std::string>(landed_since);
}

/// Asks the forge nothing unless something is in doubt or a revert PR is out.
void bring_reverts_up_to_date(const Context& context) {
  const auto& branch = context.task.fields.at("branch");
  settle_doubts(context, branch);
  settle_reverts(context, branch);
  const auto proposal = context.read([&](store::Db& db) {
    const auto landing = store::latest_landing(db, context.repo.id, context.task.number);
    return landing ? store::latest_proposal(db, context.repo.id, store::to_revert, landing->commit, branch)
                   : std::nullopt;
  });
  if (proposal && proposal->number != 0) follow_revert_pull(context, proposal->number);
}

void revert_on_branch(Context& context);

const TaskKind revert_task{.name = "revert",
                           .lane = branch_lane,
                           .writes = true,
                           .urgency = forge::Urgency::landing,
                           .run = revert_on_branch,
                           .give_up = give_up_revert};

void hold_revert(Context& context) {
  auto fields = context.task.fields;
  const bool is_news = fields.emplace("held", "").second;
  context.finish([&](const Transaction& tx) {
    tx.schedule(revert_task, context.task.number, fields, tx.now + hold_of_a_paused_revert);
    if (!is_news) return;
    answer(tx, revert_invocation_of(context),
           {PostComment{"This revert is held, because the bot is paused. It goes ahead by itself when an admin sets "
                        "`mode: active`."}});
  });
}

void revert_on_branch(Context& context) {
  const auto order = revert_order_of(context);
  const std::int64_t request = std::stoll(context.task.fields.at("request"));
  const bool paused = context.settings().mode == BotMode::paused;
  if (paused && context.task.fields.contains("held")) return hold_revert(context);
  bring_reverts_up_to_date(context);
  // An earlier run may have pushed, and never heard the answer.
  if (context.read([&](store::Db& db) { return store::has_reverted_for(db, context.repo.id, order.pull, request); })) {
    return;
  }
  const auto pull = context.project().pull(order.pull);
  const auto landing = find_landing(context, pull);
  if (const auto why = nothing_to_undo(context, landing)) return refuse_revert(context, *why);
  if (paused) return hold_revert(context);
  if (const auto earlier = resume_proposal(context, store::to_revert, landing->commit, landing->branch)) {
    return announce_revert_pull(context, *earlier);
  }
  auto plan = plan_revert(context, order, request, pull, *landing);
  if (!plan.refusal.empty()) return refuse_revert(context, plan.refusal);
  if (const auto why = why_review_plan(context, plan)) return propose_revert(context, plan, *why);
  push_revert(context, std::move(plan));
}

/// Binds the request to a landing, and passes it to the lane of that landing's branch.
void find_what_to_revert(Context& context) {
  const int number = context.task.number;
  // First, because a doubt turns into a landing and never the other way.
  const auto doubts =
      context.read([&](store::Db& db) { return store::landings_in_doubt_of(db, context.repo.id, number); });
  const auto landing = !doubts.empty() ? doubts.front() : find_landing(context, context.project().pull(number));
  if (!landing) return refuse_revert(context, nothing_landed);
  auto fields = context.task.fields;
  fields["branch"] = landing->branch;
  fields["request"] = std::to_string(context.task.id);
  if (fields.at("commit").empty() && doubts.empty()) fields["commit"] = landing->commit;
  context.finish([&](const Transaction& tx) { tx.schedule(revert_task, number, fields); });
}

const TaskKind find_revert_task{.name = "find_revert",
                                .lane = pull_lane,
                                .ordered = true,
                                .urgency = forge::Urgency::landing,
                                .run = find_what_to_revert,
                                .give_up = give_up_revert};

void look_at_revert_pull(const Transaction& tx, int number) {
  const auto proposal = store::proposal_numbered(tx.db, tx.repo, number);
  if (!proposal || store::proposed_reverts(tx.db, tx.repo, proposal->id).empty()) return;
  tx.schedule(settle_reverts_task, number, {{"branch", proposal->base}});
}

void notice_merged_revert(const Transaction& tx, const Pull& pull) {
  if (!pull.open) look_at_revert_pull(tx, pull.number);
}

}  // namespace

Feature revert_feature() {
  return {
      .tasks = {&find_revert_task, &revert_task, &settle_reverts_task, &reopen_reverted_task},
      .heard =
          [](const Transaction& tx, const forge::Event& event) {
            if (const auto* news = std::get_if<forge::PullChanged>(&event.what)) notice_merged_revert(tx, news->pull);
          },
      .found_pull = notice_merged_revert,
      .landed = [](const Context& /*context*/, const Transaction& tx,
                   const store::Landing& landing) { look_at_revert_pull(tx, landing.pull.number); },
      .caught_up =
          [](const Context& /*context*/, const Transaction& tx) {
            for (const auto& revert : store::reverts_in_doubt(tx.db, tx.repo)) {
              tx.schedule(settle_reverts_task, 0, {{"branch", revert.branch}});
            }
          },
      .policy_changed =
          [](const Transaction& tx) { store::release_held_tasks(tx.db, tx.repo, revert_task.name, tx.now); },
  };
}

void request_revert(const Transaction& tx, const RevertRequest& request) {
  tx.schedule(find_revert_task, request.pull,
              {{"written_at", std::to_string(request.written_at.value_or(tx.now).time_since_epoch().count())},
               {"requester", request.requester},
               {"role", std::string(name_of(request.requester_role))},
               {"reason", request.reason},
               {"class", request.classification},
               {"link", request.link},
               {"commit", request.landed_commit}});
}

void run_revert(Context& context, const Invocation& invocation, const RevertCommand& command) {
  const int number = context.task.number;
  context.finish([&](const Transaction& tx) {
    request_revert(tx, {.pull = number,
                        .requester = invocation.commenter.login,
                        .reason = command.message,
                        .classification = command.classification,
                        .link = invocation.remark.url,
                        .requester_role = invocation.commenter.role,
                        .written_at = invocation.remark.written_at});
  });
}

}  // namespace mergebot::engine
