#include <catch2/catch.hpp>

#include "core/commands/help.hpp"
#include "core/commands/label_request.hpp"
#include "core/commands/parser.hpp"
#include "core/commands/rights.hpp"

namespace mergebot {
namespace {

using Catch::Contains;

TEST_CASE("help shows the options and this repository's permissions") {
  const Permissions permissions{.force = {"@ana", "acme/oncall", "admin"}, .retry = {}};
  const auto merge = help_reply({"merge"}, permissions, "bot");
  CHECK_THAT(merge, Contains("`@bot merge [-f \"REASON\" | -i | -g] [-r [BRANCH]] [-w] [-p {high,normal,low}]`") &&
                        Contains("--force") && Contains("--green") && Contains("--ignore-current") &&
                        !Contains("revert"));
  CHECK_THAT(merge, Contains("`@ana`, members of `acme/oncall` or anyone with admin access"));

  const auto all = help_reply({}, permissions, "bot");
  CHECK_THAT(all, Contains(merge) && Contains("@bot cherry-pick --onto BRANCH") && Contains("Open to nobody"));
  CHECK(parse_comment(all, {"bot"}).empty());
}

TEST_CASE("the reply to an error has cause, usage and near match") {
  CHECK_THAT(parse_error_reply(std::get<ParseError>(parse_command("please rebase")), "bot"),
             Contains("\"please\" is not a command") && Contains("usage: @bot rebase [-s | -b BRANCH]") &&
                 Contains("Did you mean `@bot rebase`?"));
  CHECK_THAT(parse_error_reply(std::get<ParseError>(parse_command("xyzzy")), "bot"),
             Contains("usage: @bot {merge,revert,") && !Contains("Did you mean"));
}

TEST_CASE("the default permissions") {
  const Commenter stranger{.login = "sam", .role = Role::read, .has_landed_before = true};
  const Commenter newcomer{.login = "nia", .is_author = true};
  const Commenter regular{.login = "rui", .is_author = true, .has_landed_before = true};
  const Commenter triager{.login = "tia", .role = Role::triage};
  const Commenter writer{.login = "wen", .role = Role::write};
  const Commenter admin{.login = "ada", .role = Role::admin};
  const auto [line, expected] = GENERATE(table<std::string, std::string>({
      {"merge", "nia rui wen ada"},
      {"merge -g", "nia rui wen ada"},
      {"merge -w -p low", "nia rui wen ada"},
      {"merge -p high", "ada"},
      {"try", "wen ada"},
      {"merge -r", "rui wen ada"},
      {"merge -ir", "wen ada"},
      {"merge -f 'CI is down'", "ada"},
      {"revert -m broken -c weird", "wen ada"},
      {"rebase", "rui wen ada"},
      {"label bug", "nia rui tia wen ada"},
      {"cherry-pick --onto v2 -c docs", "wen ada"},
      {"cancel", "nia rui wen ada"},
      {"retry", "wen ada"},
      {"status", "sam nia rui tia wen ada"},
      {"drci", "sam nia rui tia wen ada"},
      {"merge -h", "sam nia rui tia wen ada"},
  }));
  Strings allowed;
  for (const auto& commenter : {stranger, newcomer, regular, triager, writer, admin}) {
    if (!missing_rights(parse_command(line), commenter, {})) allowed.push_back(commenter.login);
  }
  CAPTURE(line);
  CHECK(join(allowed, " ") == expected);
}

TEST_CASE("combined flags need every right, and a refusal names each that is missing") {
  const Permissions permissions{
      .merge = {"acme/core"}, .force = {"@Ana", "Acme/Core", "acme/oncall"}, .revert = {"acme/other"}, .rebase = {}};
  const auto forced = parse_command("merge -f 'CI is down'");
  CHECK(teams_asked_about(forced, permissions) == Strings{"acme/core", "acme/oncall"});
  CHECK_FALSE(missing_rights(forced, {.login = "bo", .teams = {"ACME/core"}}, permissions));
  CHECK_THAT(missing_rights(forced, {.login = "ana"}, permissions).value(),
             Contains("`merge` permission is given to members of `acme/core`") && !Contains("`force`"));
  CHECK_THAT(missing_rights(parse_command("merge -r -f 'CI is down'"), {.role = Role::admin}, permissions).value(),
             Contains("`merge` permission") && Contains("`force` permission") &&
                 Contains("`rebase` permission is given to nobody") && Contains("An admin can change"));
}

LabelDecision ask_for_labels(const std::string& words, Role role = Role::triage) {
  const Strings labels{"bug",        "Docs",          "fix",  "bug fix",          "good first issue",
                       "topic: api", "small, simple", "test", "flaky test report"};
  return decide_labels(std::get<LabelCommand>(parse_command("label " + words)), labels, role, {});
}

TEST_CASE("labels are found with or without quotes and commas") {
  const auto [words, expected] = GENERATE(table<std::string, Strings>({
      {"BUG docs bug", {"bug", "Docs"}},
      {"bug fix", {"bug", "fix"}},
      {"'bug fix'", {"bug fix"}},
      {"good first issue topic: api bug", {"good first issue", "topic: api", "bug"}},
      {"bug,docs , good first issue,", {"bug", "Docs", "good first issue"}},
      {"'topic: api','bug fix'", {"topic: api", "bug fix"}},
      {"'topic: api, docs'", {"topic: api", "Docs"}},
      {"small, simple", {"small, simple"}},
      {"'small, simple' topic: api", {"small, simple", "topic: api"}},
  }));
  CAPTURE(words);
  const auto decision = ask_for_labels(words);
  CHECK(decision.add == expected);
  CHECK(decision.reply.empty());
}

TEST_CASE("an unknown label is not added, nor is a part of it") {
  const auto [words, added, reply] = GENERATE(table<std::string, Strings, std::string>({
      {"topic: aip", {}, "no label `topic: aip`. Did you mean `topic: api`?"},
      {"flaky test reprot", {}, "Did you mean `flaky test report`?"},
      {"area: bug", {}, "no label `area: bug`"},
      {"api", {}, "Did you mean `topic: api`?"},
      {"bug dcos", {"bug"}, "Did you mean `Docs`?"},
      {"@everyone", {}, "no label `@everyone`. Its Labels page"},
      {",", {}, "none was named"},
      {join(Strings(12, "zzzzzz"), ","), {}, "2 more names"},
      {join(Strings(201, "bug"), " "), {}, "at most 200 words"},
  }));
  CAPTURE(words);
  const auto decision = ask_for_labels(words);
  CHECK(decision.add == added);
  CHECK_THAT(decision.reply, Contains(reply));
}

TEST_CASE("without triage access only self-service labels are added") {
  const auto decision = ask_for_labels("bug, topic: api", Role::read);
  CHECK(decision.add == Strings{"topic: api"});
  CHECK_THAT(decision.reply, Contains("Adding `bug` needs `triage` access") && Contains("`topic:*`"));
}

}  // namespace
}  // namespace mergebot
