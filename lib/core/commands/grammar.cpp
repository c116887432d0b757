#include "core/commands/grammar.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mergebot::command_syntax {
namespace {

constexpr Right rebase_right{"rebase", &Permissions::rebase};
constexpr Right force_right{"force", &Permissions::force};
constexpr Right ignore_current_right{"ignore_current", &Permissions::ignore_current};
constexpr Right priority_right{"priority", &Permissions::priority};
constexpr Right status_right{"status", &Permissions::status};

std::optional<std::string> option_value(const Arguments& arguments, const std::string& name) {
  const auto found = arguments.options.find(name);
  return found == arguments.options.end() ? std::nullopt : found->second;
}

Command build_merge(const Arguments& arguments) {
  MergeCommand merge{.reason = option_value(arguments, "-f").value_or(""),
                     .rebase = arguments.options.contains("-r"),
                     .rebase_onto = option_value(arguments, "-r"),
                     .when_ready = arguments.options.contains("-w"),
                     .priority = priority_named(option_value(arguments, "-p").value_or(""))};
  if (arguments.options.contains("-f")) merge.mode = MergeMode::force;
  if (arguments.options.contains("-i")) merge.mode = MergeMode::ignore_current;
  if (arguments.options.contains("-g")) merge.mode = MergeMode::green;
  return merge;
}

Command build_revert(const Arguments& arguments) {
  return RevertCommand{option_value(arguments, "-m").value(), option_value(arguments, "-c").value()};
}

Command build_rebase(const Arguments& arguments) {
  return RebaseCommand{arguments.options.contains("-s"), option_value(arguments, "-b")};
}

Command build_label(const Arguments& arguments) { return LabelCommand{arguments.operands}; }

Command build_cherry_pick(const Arguments& arguments) {
  return CherryPickCommand{option_value(arguments, "--onto").value(), option_value(arguments, "-c").value(),
                           option_value(arguments, "--fixes")};
}

Command build_help(const Arguments& arguments) {
  const auto topic = arguments.operands.empty() ? "" : lower(arguments.operands.front());
  return HelpCommand{find_command(topic) == nullptr ? "" : topic};
}

template <typename Bare>
Command build_bare(const Arguments& /*arguments*/) {
  return Bare{};
}

std::vector<OptionSpec> merge_options() {
  return {{.spellings = {"-f", "--force"},
           .takes = Takes::sentence,
           .placeholder = "REASON",
           .exclusive = true,
           .right = force_right,
           .summary = "Land now, past checks, required labels, a freeze and the queue. Review, blocking labels and "
                      "`never_skip` checks still apply. The reason needs two words or more, and is recorded."},
          {.spellings = {"-i", "--ignore-current"},
           .exclusive = true,
           .old_spellings = {"-ic"},
           .right = ignore_current_right,
           .summary = "Set aside the checks that are failing now. Any later failure still stops the merge."},
          {.spellings = {"-r", "--rebase"},
           .takes = Takes::optional_word,
           .placeholder = "BRANCH",
           .right = rebase_right,
           .summary = "Rebase onto the base or the stable branch first, and go by the new head's checks."},
          {.spellings = {"-g", "--green"},
           .exclusive = true,
           .summary = "Wait for all checks, and accept no failure, however unrelated."},
          {.spellings = {"-w", "--when-ready"},
           .conflicts = {"-f", "-i"},
           .summary = "Also wait for what needs no new commit: approval, labels, the end of a draft or a freeze, a "
                      "re-run. Not with `-f` or `-i`."},
          {.spellings = {"-p", "--priority"},
           .takes = Takes::word,
           .choices = {"high", "normal", "low"},
           .right = priority_right,
           .right_for = "high",
           .summary = "The PR's place in the merge queue."}};
}

std::vector<OptionSpec> revert_options() {
  return {{.spellings = {"-m", "--message"},
           .takes = Takes::sentence,
           .placeholder = "MESSAGE",
           .required = true,
           .fallback = true,
           .summary = "What went wrong. It goes into the revert's commit message."},
          {.spellings = {"-c", "--classification"},
           .takes = Takes::word,
           .choices = {"nosignal", "ignoredsignal", "landrace", "weird", "ghfirst", "autorevert"},
           .required = true,
           .summary = "How the fault got in: the PR's CI did not show it (`nosignal`), showed it but was passed over "
                      "(`ignoredsignal`), it clashed with another PR (`landrace`), it broke a downstream copy "
                      "(`ghfirst`), a bot found it (`autorevert`), or none of these (`weird`)."}};
}

std::vector<OptionSpec> rebase_options() {
  return {{.spellings = {"-s", "--stable"},
           .exclusive = true,
           .summary = "Onto the stable branch, or onto the base if there is none. This is the default."},
          {.spellings = {"-b", "--branch"},
           .takes = Takes::word,
           .placeholder = "BRANCH",
           .exclusive = true,
           .fallback = true,
           .summary = "Onto this branch."}};
}

std::vector<OptionSpec> cherry_pick_options() {
  return {{.spellings = {"--onto", "--into"},
           .takes = Takes::word,
           .placeholder = "BRANCH",
           .required = true,
           .fallback = true,
           .summary = "The release branch."},
          {.spellings = {"-c", "--classification"},
           .takes = Takes::word,
           .choices = {"regression", "critical", "fixnewfeature", "docs", "release"},
           .required = true,
           .summary = "Why the release needs the change. The first three also need `--fixes`."},
          {.spellings = {"--fixes"},
           .takes = Takes::sentence,
           .placeholder = "ISSUE",
           .summary = "A link to the problem that the change fixes, or a description of it."}};
}

}  // namespace

const std::vector<CommandSpec>& command_specs() {
  // clang-format off
  static const std::vector<CommandSpec> specs{
      {"merge", "Land this PR when its checks are done. Failures that are shown to be unrelated do not stop it.",
       {"merge", &Permissions::merge}, merge_options(), "", build_merge},
      {"revert", "Undo this PR's most recent landing.",
       {"revert", &Permissions::revert}, revert_options(), "", build_revert},
      {"rebase", "Rebase this PR's branch.",
       rebase_right, rebase_options(), "", build_rebase},
      {"label", "Add existing labels to this PR or issue.",
       {"label", &Permissions::label}, {}, "NAME...", build_label},
      {"cherry-pick", "Open a PR that brings this landed PR to a release branch.",
       {"cherry_pick", &Permissions::cherry_pick}, cherry_pick_options(), "", build_cherry_pick},
      {"cancel", "Call off a merge that is waiting or queued.",
       {"cancel", &Permissions::cancel}, {}, "", build_bare<CancelCommand>},
      {"status", "List what keeps this PR from landing.",
       status_right, {}, "", build_bare<StatusCommand>},
      {"drci", "Bring the CI comment up to date.",
       status_right, {}, "", build_bare<DrciCommand>},
      {"retry", "Run the head commit's failed jobs again.",
       {"retry", &Permissions::retry}, {}, "", build_bare<RetryCommand>},
      {"try", "Test this PR on the tip of its base, and report the result. Nothing lands.",
       {"try", &Permissions::try_run}, {}, "", build_bare<TryCommand>},
      {"help", "Show all commands, or the options of one.",
       status_right, {}, "[COMMAND]", build_help}};
  // clang-format on
  return specs;
}

const CommandSpec* find_command(std::string_view name) {
  const auto found = std::ranges::find(command_specs(), name, &CommandSpec::name);
  return found == command_specs().end() ? nullptr : &*found;
}

Strings command_names() {
  return mapped(command_specs(), [](const auto& command) { return std::string(command.name); });
}

const OptionSpec& help_option() {
  static const OptionSpec option{.spellings = {"-h", "--help"}};
  return option;
}

std::vector<Right> rights_needed(const Command& command) {
  // The reply to a line that does not parse is a kind of help.
  if (std::holds_alternative<ParseError>(command)) return {status_right};
  std::vector<Right> rights{command_specs().at(command.index()).right};
  if (const auto* merge = std::get_if<MergeCommand>(&command)) {
    if (merge->mode == MergeMode::force) rights.push_back(force_right);
    if (merge->mode == MergeMode::ignore_current) rights.push_back(ignore_current_right);
    if (merge->rebase) rights.push_back(rebase_right);
    if (merge->priority == Priority::high) rights.push_back(priority_right);
  }
  return rights;
}

std::string usage_of(const OptionSpec& option, std::string_view spelling) {
  if (!option.choices.empty()) return fmt::format("{} {{{}}}", spelling, join(option.choices, ","));
  switch (option.takes) {
    case Takes::word: return fmt::format("{} {}", spelling, option.placeholder);
    case Takes::optional_word: return fmt::format("{} [{}]", spelling, option.placeholder);
    case Takes::sentence: return fmt::format("{} \"{}\"", spelling, option.placeholder);
    case Takes::nothing: break;
  }
  return std::string(spelling);
}

std::string usage_of(const CommandSpec& command) {
  Strings exclusive;
  Strings parts;
  for (const auto& option : command.options) {
    const auto text = usage_of(option, option.name());
    (option.exclusive ? exclusive : parts).push_back(option.exclusive || option.required ? text : "[" + text + "]");
  }
  if (!exclusive.empty()) parts.insert(parts.begin(), "[" + join(exclusive, " | ") + "]");
  parts.emplace(parts.begin(), command.name);
  if (!command.operands.empty()) parts.emplace_back(command.operands);
  return join(parts, " ");
}

std::string general_usage() { return "{" + join(command_names(), ",") + "} ..."; }

}  // namespace mergebot::command_syntax
