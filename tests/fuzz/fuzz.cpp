#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <stdexcept>

#include "base/errors.hpp"
#include "config/documents.hpp"
#include "core/commands/help.hpp"
#include "core/commands/parser.hpp"
#include "core/diagnosis/extraction.hpp"
#include "core/rules/code_owners.hpp"
#include "core/rules/path_patterns.hpp"
#include "gitea/webhook.hpp"
#include "github/webhook.hpp"
#include "reports/junit.hpp"
#include "reports/workflow.hpp"
#include "reports/workflow_file.hpp"

/// libFuzzer targets for the parsers that read other people's text. MERGEBOT_FUZZ names the one to run. A parser may
/// throw InputError; any other exception, or a broken property, is a finding.
namespace mergebot {
namespace {

void expect(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

std::pair<std::string_view, std::string_view> first_line_and_rest(std::string_view input) {
  const auto end = std::min(input.find('\n'), input.size());
  return {input.substr(0, end), input.substr(std::min(end + 1, input.size()))};
}

void fuzz_commands(std::string_view input) {
  for (const auto& line : parse_comment(input, {"bot"})) {
    if (const auto* error = std::get_if<ParseError>(&line.command)) {
      expect(parse_comment(parse_error_reply(*error, "bot"), {"bot"}).empty(), "a reply is never a command");
    } else {
      expect(name_of(parse_command(line.text)) == name_of(line.command), "a stored line runs as it was parsed");
    }
  }
}

void fuzz_patterns(std::string_view input) {
  const auto [pattern, path] = first_line_and_rest(input);
  if (pattern.starts_with('-')) return;
  const std::string included(pattern);
  expect(!PathPatterns({included, "-" + included}).covers(path), "an exclusion wins");
}

void fuzz_logs(std::string_view input) {
  FailureExtractor whole({});
  whole.feed(input);
  FailureExtractor halves({});
  halves.feed(input.substr(0, input.size() / 2));
  halves.feed(input.substr(input.size() / 2));
  const auto failures = whole.finish();
  expect(failures.signatures == halves.finish().signatures, "where a download is cut does not matter");
  expect(failures.line == one_line(failures.line), "the failure line is one line of UTF-8");
}

void fuzz_rules(std::string_view input) {
  const auto rules = config::parse_rules(input);
  expect(config::parse_rules(config::rules_to_json(rules).dump()) == rules, "rules survive being written");
}

void fuzz_settings(std::string_view input) {
  const auto written = config::settings_to_json(config::parse_settings(input));
  expect(config::settings_to_json(config::parse_settings(written.dump())) == written, "settings survive being written");
}

void fuzz_workflows(std::string_view input) {
  static_cast<void>(
      reports::find_workflow_error(".github/workflows/a.yml", [&](const std::string&) { return std::string(input); }));
  const auto file = reports::read_workflow(".github/workflows/a.yml", input);
  if (!file) return;
  for (const auto& trigger : file->triggers) static_cast<void>(trigger.paths.admits_any({"docs/a.md", "main"}));
  for (const auto& job : file->jobs) {
    expect(std::ranges::count(file->with_needs(job), &job) == 1, "a job is once among those that it takes");
    static_cast<void>(file->may_skip(job));
    static_cast<void>(file->job_behind(job.name));
  }
}

void fuzz_owners(std::string_view input) {
  const auto [path, text] = first_line_and_rest(input);
  const Strings paths{std::string(path), "docs/guide/a.md"};
  for (const auto dialect : {OwnersDialect::github, OwnersDialect::gitea}) {
    for (const auto& group : owners_of(paths, text, dialect).groups) {
      expect(!group.owners.empty() && !group.paths.empty(), "a group has owners and paths");
    }
  }
}

void fuzz_reports(std::string_view input) {
  const auto failures = reports::failures_in_junit(std::string(input));
  expect(failures.line == one_line(failures.line), "the failure line is one line of UTF-8");
}

void fuzz_payloads(std::string_view input) {
  const auto [event, body] = first_line_and_rest(input);
  const auto* type = body.starts_with("payload=") ? "application/x-www-form-urlencoded" : "application/json";
  const auto parse = input.size() % 2 == 0 ? github::parse_webhook : gitea::parse_webhook;
  static_cast<void>(parse(event, type, body));
}

auto chosen_target() {
  const std::map<std::string_view, void (*)(std::string_view)> targets{
      {"commands", fuzz_commands}, {"patterns", fuzz_patterns}, {"logs", fuzz_logs},
      {"rules", fuzz_rules},       {"settings", fuzz_settings}, {"workflows", fuzz_workflows},
      {"payloads", fuzz_payloads}, {"owners", fuzz_owners},     {"reports", fuzz_reports}};
  const char* name = std::getenv("MERGEBOT_FUZZ");
  if (name == nullptr || !targets.contains(name)) throw std::invalid_argument("MERGEBOT_FUZZ names no target");
  return targets.at(name);
}

}  // namespace
}  // namespace mergebot

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target = mergebot::chosen_target();
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const mergebot::InputError&) {
    return 0;
  }
  return 0;
}
