#include "engine/app/commands.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "base/markdown.hpp"
#include "core/commands/help.hpp"
#include "core/commands/parser.hpp"
#include "core/commands/timing.hpp"
#include "core/merge/messages.hpp"
#include "engine/app/merge_command.hpp"
#include "engine/features/cherry_pick/cherry_pick.hpp"
#include "engine/features/diagnosis/diagnosis.hpp"
#include "engine/features/diagnosis/reruns.hpp"
#include "engine/features/labels/labels.hpp"
#include "engine/features/merge/commands.hpp"
#include "engine/features/queue/try_runs.hpp"
#include "engine/features/rebase/rebase.hpp"
#include "engine/features/revert/revert.hpp"
#include "engine/repo/inbox.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/rights.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

/// Says why none of a comment's lines was run.
struct Decline {
  static constexpr Kind kind{.name = "decline", .lane = pull_lane, .ordered = true};
  int number = 0;
  std::int64_t remark = 0;
  std::string why;

  void fields(auto& each) {
    each("remark", remark);
    each("why", why);
  }
};

store::Remark remark_with_id(const Repo& repo, std::int64_t id) {
  return repo.read([&](store::Db& db) { return store::remark(db, id); });
}

Invocation invocation_of(const Wiring& wiring, std::int64_t remark_id, Run& run) {
  auto remark = remark_with_id(wiring.repo, remark_id);
  Commenter commenter{.login = remark.author, .role = wiring.forge.role_of(remark.author)};
  return {std::move(remark), std::move(commenter), run};
}

std::optional<std::string> why_too_late(const Repo& repo, const store::Remark& remark) {
  return why_say_it_again({remark.url, remark.is_review, remark.edited, repo.now() - remark.written_at},
                          repo.settings().merge.command_max_age);
}

Step read_remark(const Wiring& wiring, const ReadRemark& task, Run& run) {
  const auto& repo = wiring.repo;
  const auto remark = remark_with_id(repo, task.remark);
  if (repo.is_bot(remark.author)) return run.done();
  const auto lines = parse_comment(remark.body, wiring.parts.bot.handles());
  if (lines.empty()) return run.done();

  auto objection = why_too_late(repo, remark);
  for (const auto& line : lines) {
    const auto* error = std::get_if<ParseError>(&line.command);
    if (error != nullptr && !objection) objection = parse_error_reply(*error, repo.handle());
  }
  return run.done([&](const Transaction& tx) {
    if (objection) return tx.schedule(Decline{task.number, task.remark, *objection});
    for (const auto& line : lines) {
      const RunCommand command{task.number, task.remark, line.text, line.command};
      std::holds_alternative<CancelCommand>(line.command) ? tx.schedule(RunCancel{command}) : tx.schedule(command);
    }
  });
}

Step decline(const Wiring& wiring, const Decline& task, Run& run) {
  return refuse(invocation_of(wiring, task.remark, run), task.why);
}

std::optional<std::string> objection_to(const Wiring& wiring, const RunCommand& task, Commenter& commenter) {
  const auto& repo = wiring.repo;
  const auto& command = task.command;
  const auto pull = repo.query(store::known_pull, task.number);
  const auto subject = pull ? Issue{.author = pull->author, .is_pull = true} : wiring.forge.issue(task.number);
  if (!subject.is_pull && !std::holds_alternative<LabelCommand>(command) &&
      !std::holds_alternative<HelpCommand>(command)) {
    return fmt::format("`{}` works only on pull requests. On an issue, use `label` or `help`.", name_of(command));
  }
  return rights_lacking(repo, wiring.forge, commenter, subject.author, command);
}

struct CommandRunner {
  const Wiring& wiring;
  const Invocation& invocation;

  Step operator()(const MergeCommand& command) const { return run_merge(wiring, invocation, command); }
  Step operator()(const CancelCommand& /*command*/) const { return run_cancel(wiring.branches, invocation); }
  Step operator()(const StatusCommand& /*command*/) const { return run_status(wiring.branches, invocation); }
  Step operator()(const LabelCommand& command) const { return run_label(wiring.facts, invocation, command); }
  Step operator()(const RevertCommand& command) const { return run_revert(invocation, command); }
  Step operator()(const RebaseCommand& command) const { return run_rebase(wiring.facts, invocation, command); }
  Step operator()(const CherryPickCommand& command) const {
    return run_cherry_pick(wiring.branches, invocation, command);
  }
  Step operator()(const DrciCommand& /*command*/) const { return run_drci(wiring.diagnosis, invocation); }
  Step operator()(const RetryCommand& /*command*/) const { return run_retry(wiring.diagnosis, invocation); }
  Step operator()(const TryCommand& /*command*/) const { return run_try(wiring.queue, invocation); }
  Step operator()(const HelpCommand& command) const {
    return reply(invocation, help_reply(command, wiring.repo.settings().permissions, wiring.repo.handle()));
  }
  Step operator()(const ParseError& error) const {
    return refuse(invocation, parse_error_reply(error, wiring.repo.handle()));
  }
};

std::string headed_for(const Repo& repo, const RunCommand& task, const std::string& refusal) {
  if (!std::holds_alternative<MergeCommand>(task.command)) return refusal;
  return messages::merge_refused(merge_of(repo, task.number), refusal);
}

template <typename Task>
Step run_command(const Wiring& wiring, const Task& task, Run& run) {
  const auto& repo = wiring.repo;
  // Rights are read when a command runs, and so are the files that give them. Nothing may delay a `cancel`.
  if (!run.started() && std::is_same_v<Task, RunCommand> &&
      wiring.parts.policies.refresh(repo, wiring.forge, wiring.mirror, wiring.urgency)) {
    return run.again();
  }
  auto invocation = invocation_of(wiring, task.remark, run);
  const auto& login = invocation.commenter.login;

  // A command that has begun is not refused any more.
  if (!run.started()) {
    spdlog::info("command: repo={} pull={} by={} line={:?}", one_line(repo.remote.name), task.number, login,
                 shorten(task.line, 200));
    auto objection = why_too_late(repo, invocation.remark);
    if (!objection) objection = objection_to(wiring, task, invocation.commenter);

    Effects noted{Audit{login, "command", task.line}};
    if (objection) {
      noted.insert(noted.end(), {Audit{login, "refused", *objection}, PostComment{headed_for(repo, task, *objection)}});
    } else if (!invocation.remark.is_review) {
      noted.emplace_back(ThumbsUp{invocation.remark.forge_id});
    }
    if (repo.observing())
      std::erase_if(noted, [](const Effect& effect) { return !std::holds_alternative<Audit>(effect); });
    if (objection) return run.done([&](const Transaction& tx) { answer(tx, invocation, noted); });
    repo.write([&](const Transaction& tx) {
      run.mark_started(tx);
      answer(tx, invocation, noted);
    });
  }

  if (!repo.observing()) return std::visit(CommandRunner{wiring, invocation}, task.command);
  const auto* merge = std::get_if<MergeCommand>(&task.command);
  return merge != nullptr ? observe_merge(wiring.branches, invocation, *merge) : run.done();
}

template <typename Task>
Step apologise(const Wiring& wiring, const Task& task, Run& run, const std::string& error) {
  const auto remark = remark_with_id(wiring.repo, task.remark);
  auto text =
      fmt::format("The bot could not run {}: {}\n\nSay it again; if it fails again, show this to the bot's admins.",
                  markdown::link("this command", remark.url), markdown::code(error, 1000));
  if constexpr (requires { task.command; }) text = headed_for(wiring.repo, task, text);
  return refuse({remark, {.login = remark.author}, run}, text);
}

template <typename Task>
Duty<Wiring> command_duty() {
  const auto deadline = [](const Repo& repo, const Task& /*task*/, Instant failing_since) {
    return failing_since + repo.settings().merge.command_max_age;
  };
  const auto urgency = [](const Repo& /*repo*/, const Task& task) {
    return cannot_wait(task.command) ? forge::Urgency::landing : forge::Urgency::normal;
  };
  return {run_command<Task>, {apologise, deadline, urgency}};
}

}  // namespace

Duties<Wiring> command_duties() {
  return {{read_remark, {.give_up = apologise}}, {decline}, command_duty<RunCommand>(), command_duty<RunCancel>()};
}

}  // namespace mergebot::engine
