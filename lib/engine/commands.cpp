#include "engine/commands.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/markdown.hpp"
#include "core/commands/help.hpp"
#include "core/commands/label_request.hpp"
#include "core/commands/parser.hpp"
#include "core/merge/messages.hpp"
#include "engine/cherry_pick/cherry_pick.hpp"
#include "engine/diagnosis/diagnosis.hpp"
#include "engine/labels/labels.hpp"
#include "engine/merge_commands.hpp"
#include "engine/outbox.hpp"
#include "engine/rebase/rebase.hpp"
#include "engine/revert/revert.hpp"
#include "store/landings.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

constexpr int outsider_replies_an_hour = 20;

store::Remark remark_of_task(const Context& context) {
  return context.read([&](store::Db& db) { return store::remark(db, std::stoll(context.task.fields.at("remark"))); });
}

Invocation invocation_of(const Context& context, store::Remark remark) {
  Commenter commenter{.login = remark.author, .role = context.project().role_of(remark.author)};
  return {std::move(remark), std::move(commenter)};
}

std::optional<std::string> why_say_it_again(const Context& context, const store::Remark& remark) {
  const auto your_comment = markdown::link("your comment", remark.url);
  if (remark.edited) {
    return fmt::format(
        "Nothing was run: {} had been {} by the time the bot saw it, so it may not say what you want. "
        "Please say it again in a new comment.",
        your_comment, remark.is_review ? "edited or dismissed" : "edited");
  }
  const auto max_age = context.settings().merge.command_max_age;
  if (context.now() - remark.written_at <= max_age) return std::nullopt;
  return fmt::format(
      "Nothing was run: {} was more than {} old when the bot got to it. If you still want it, please say "
      "it again in a new comment.",
      your_comment, format_duration(max_age));
}

void read_remark(Context& context) {
  const auto remark = remark_of_task(context);
  if (equals_ignoring_case(remark.author, context.bot().login)) return;
  const auto lines = parse_comment(remark.body, context.services.handles());
  if (lines.empty()) return;
  auto objection = why_say_it_again(context, remark);
  for (const auto& line : lines) {
    const auto* error = std::get_if<ParseError>(&line.command);
    if (error != nullptr && !objection) objection = parse_error_reply(*error, context.handle());
  }
  if (objection) return refuse(context, invocation_of(context, remark), *objection);
  context.finish([&](const Transaction& tx) {
    for (const auto& line : lines) {
      tx.schedule(command_task, remark.number, {{"remark", context.task.fields.at("remark")}, {"line", line.text}});
    }
  });
}

Issue subject_of(const Context& context) {
  const int number = context.task.number;
  const auto pull = context.read([&](store::Db& db) { return store::known_pull(db, context.repo.id, number); });
  return pull ? Issue{.number = number, .author = pull->author, .is_pull = true} : context.project().issue(number);
}

std::optional<std::string> objection_to(const Context& context, const Command& command, Commenter& commenter) {
  const auto subject = subject_of(context);
  if (!subject.is_pull && !std::holds_alternative<LabelCommand>(command) &&
      !std::holds_alternative<HelpCommand>(command)) {
    return fmt::format("`{}` works only on pull requests. On an issue, use `label` or `help`.", name_of(command));
  }
  commenter.is_author = equals_ignoring_case(subject.author, commenter.login);
  commenter.has_landed_before =
      context.read([&](store::Db& db) { return store::has_landed_before(db, context.repo.id, commenter.login); });
  for (const auto& team : teams_asked_about(command, context.settings().permissions)) {
    if (includes_ignoring_case(context.project().team_members(team), commenter.login)) commenter.teams.push_back(team);
  }
  return missing_rights(command, commenter, context.settings().permissions);
}

void run_label(Context& context, const Invocation& invocation, const LabelCommand& command) {
  const auto decision =
      decide_labels(command, context.project().labels(), invocation.commenter.role, context.settings().labels);
  // Not through the outbox: the next line may be a merge that needs the label.
  if (!decision.add.empty()) context.project().add_labels(context.task.number, decision.add);
  credit_label_command(context, invocation, decision.add);
  if (!decision.reply.empty()) refuse(context, invocation, decision.reply);
}

struct Dispatcher {
  Context& context;
  const Invocation& invocation;

  void operator()(const MergeCommand& command) const { run_merge(context, invocation, command); }
  void operator()(const CancelCommand& /*command*/) const { run_cancel(context, invocation); }
  void operator()(const StatusCommand& /*command*/) const { run_status(context, invocation); }
  void operator()(const LabelCommand& command) const { run_label(context, invocation, command); }
  void operator()(const HelpCommand& command) const {
    reply(context, invocation, help_reply(command, context.settings().permissions, context.handle()));
  }
  void operator()(const ParseError& error) const {
    refuse(context, invocation, parse_error_reply(error, context.handle()));
  }
  void operator()(const RevertCommand& command) const { run_revert(context, invocation, command); }
  void operator()(const RebaseCommand& command) const { run_rebase(context, invocation, command); }
  void operator()(const CherryPickCommand& command) const { run_cherry_pick(context, invocation, command); }
  void operator()(const DrciCommand& command) const { run_drci(context, invocation, command); }
  void operator()(const RetryCommand& command) const { run_retry(context, invocation, command); }
  void operator()(const TryCommand& /*command*/) const { refuse(context, invocation, "`try` is not available."); }
};

std::string headed_for(const Command& command, const std::string& refusal) {
  return std::holds_alternative<MergeCommand>(command) ? messages::merge_failed(refusal) : refusal;
}

/// These mend a broken branch or stop a landing, so they may draw on the part of the rate limit that is kept for
/// landings.
bool cannot_wait(const Command& command) {
  const auto* merge = std::get_if<MergeCommand>(&command);
  return std::holds_alternative<RevertCommand>(command) || std::holds_alternative<CancelCommand>(command) ||
         (merge != nullptr && merge->mode == MergeMode::force);
}

void run_command(Context& context) {
  const auto& line = context.task.fields.at("line");
  const auto command = parse_command(line);
  if (cannot_wait(command)) context.set_urgency(forge::Urgency::landing);
  auto invocation = invocation_of(context, remark_of_task(context));
  spdlog::info("command: {} by={} line={:?}", context.log_fields(), invocation.commenter.login, shorten(line, 200));
  // A command that has begun is seen through, however long that takes.
  if (!context.task.started) {
    auto objection = why_say_it_again(context, invocation.remark);
    if (!objection) objection = objection_to(context, command, invocation.commenter);
    Effects noted{Audit{invocation.commenter.login, "command", line}};
    if (objection) {
      noted.insert(noted.end(), {Audit{invocation.commenter.login, "refused", *objection},
                                 PostComment{headed_for(command, *objection)}});
    } else if (!invocation.remark.is_review) {
      noted.emplace_back(ThumbsUp{invocation.remark.forge_id});
    }
    if (context.observing())
      std::erase_if(noted, [](const Effect& effect) { return !std::holds_alternative<Audit>(effect); });
    if (objection) return context.finish([&](const Transaction& tx) { answer(tx, invocation, noted); });
    context.write([&](const Transaction& tx) {
      store::mark_started(tx.db, context.task);
      answer(tx, invocation, noted);
    });
  }
  if (!context.observing()) return std::visit(Dispatcher{context, invocation}, command);
  if (const auto* merge = std::get_if<MergeCommand>(&command)) observe_merge(context, invocation, *merge);
}

void apologise_for_command(Context& context, const std::string& error) {
  const auto remark = remark_of_task(context);
  const auto text =
      fmt::format("The bot could not run {}: {}\n\nSay it again; if it fails again, show this to the bot's admins.",
                  markdown::link("this command", remark.url), markdown::code(error, 1000));
  const auto line = context.task.fields.find("line");
  refuse(context, {remark, {.login = remark.author}},
         line == context.task.fields.end() ? text : headed_for(parse_command(line->second), text));
}

}  // namespace

const TaskKind remark_task{
    .name = "remark", .lane = pull_lane, .ordered = true, .run = read_remark, .give_up = apologise_for_command};
const TaskKind command_task{
    .name = "command", .lane = pull_lane, .ordered = true, .run = run_command, .give_up = apologise_for_command};

void answer(const Transaction& tx, const Invocation& invocation, Effects effects) {
  const auto& commenter = invocation.commenter;
  if (commenter.role < Role::write) {
    const auto an_hour_ago = tx.now - std::chrono::hours(1);
    std::erase_if(effects, [&](const Effect& effect) {
      if (std::holds_alternative<ThumbsUp>(effect)) {
        return store::outsider_replies_since(tx.db, commenter.login, an_hour_ago) >= outsider_replies_an_hour;
      }
      if (!std::holds_alternative<PostComment>(effect)) return false;
      if (store::outsider_replies_since(tx.db, commenter.login, an_hour_ago) >= outsider_replies_an_hour) return true;
      store::add_outsider_reply(tx.db, commenter.login, tx.now);
      return false;
    });
  }
  emit(tx, invocation.remark.number, effects);
}

void reply(Context& context, const Invocation& invocation, std::string text) {
  context.finish([&](const Transaction& tx) { answer(tx, invocation, {PostComment{std::move(text)}}); });
}

void refuse(Context& context, const Invocation& invocation, const std::string& text) {
  Effects effects{Audit{invocation.commenter.login, "refused", text}};
  if (!context.observing()) effects.emplace_back(PostComment{text});
  context.finish([&](const Transaction& tx) { answer(tx, invocation, effects); });
}

}  // namespace mergebot::engine
