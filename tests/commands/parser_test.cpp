#include "core/commands/parser.hpp"

#include <fmt/core.h>
#include <catch2/catch.hpp>

#include <random>

#include "core/commands/arguments.hpp"
#include "core/commands/help.hpp"
#include "core/commands/words.hpp"

namespace mergebot {
namespace {

/// The name and every field, between bars.
std::string fields_of(const Command& command) {
  Strings fields{std::string(name_of(command))};
  if (const auto* merge = std::get_if<MergeCommand>(&command)) {
    const Strings modes{"plain", "green", "ignore", "force"};
    fields.push_back(modes.at(static_cast<std::size_t>(merge->mode)));
    if (!merge->reason.empty()) fields.push_back(merge->reason);
    if (merge->rebase) fields.push_back("onto " + merge->rebase_onto.value_or("default"));
    if (merge->when_ready) fields.emplace_back("when ready");
    if (merge->priority) fields.push_back(name_of(*merge->priority));
  } else if (const auto* revert = std::get_if<RevertCommand>(&command)) {
    fields.insert(fields.end(), {revert->message, revert->classification});
  } else if (const auto* rebase = std::get_if<RebaseCommand>(&command)) {
    fields.push_back(rebase->branch.value_or(rebase->stable ? "stable" : "default"));
  } else if (const auto* label = std::get_if<LabelCommand>(&command)) {
    fields.push_back(join(label->names, "|"));
  } else if (const auto* pick = std::get_if<CherryPickCommand>(&command)) {
    fields.insert(fields.end(), {pick->onto, pick->classification, pick->fixes.value_or("none")});
  } else if (const auto* help = std::get_if<HelpCommand>(&command)) {
    fields.push_back(help->topic);
  }
  return join(fields, "|");
}

std::string lines_in(std::string_view comment) {
  Strings lines;
  for (const auto& line : parse_comment(comment, {"bot", "bot-two"})) lines.push_back(line.text);
  return join(lines, "|");
}

TEST_CASE("options read as in argparse") {
  const auto [line, expected] = GENERATE(table<std::string, std::string>({
      {"merge", "merge|plain"},
      {"merge -g", "merge|green"},
      {"merge --g --r", "merge|green|onto default"},
      {"merge -gw --p=high", "merge|green|when ready|high"},
      {"merge --when-ready -plow", "merge|plain|when ready|low"},
      {"try", "try"},
      {"merge -ic", "merge|ignore"},
      {"merge --i -i", "merge|ignore"},
      {"merge -grdev", "merge|green|onto dev"},
      {"merge -rf", "merge|plain|onto f"},
      {"merge -r --force='CI is down'", "merge|force|CI is down|onto default"},
      {"merge -f urgent", "merge|force|urgent"},
      {"merge -f '-r broke it'", "merge|force|-r broke it"},
      {R"(merge -f "a \"b\" \\ \c")", R"(merge|force|a "b" \ \c)"},
      {R"(merge -f two\ words)", "merge|force|two words"},
      {"revert -cweird --mess=a=b", "revert|a=b|weird"},
      {"revert -m old -m -1 -c landrace", "revert|-1|landrace"},
      {"rebase", "rebase|default"},
      {"rebase --s", "rebase|stable"},
      {"rebase -b=dev", "rebase|dev"},
      {"label a 'b c' #1 -- -d", "label|a|b c|#1|-d"},
      {"cherry-pick --i v2 -c critical", "cherry-pick|v2|critical|none"},
      {"cherry-pick --onto v2 -c docs --f 12", "cherry-pick|v2|docs|12"},
      {"cancel", "cancel"},
      {"status", "status"},
      {"drci", "drci"},
      {"retry", "retry"},
      {"help", "help|"},
      {"help me", "help|"},
      {"--he revert", "help|revert"},
      {"revert -h", "help|revert"},
      {"merge -f 'a b' -ih", "help|merge"},
  }));
  CAPTURE(line);
  CHECK(fields_of(parse_command(line)) == expected);
}

TEST_CASE("typography reads as what was meant") {
  const auto [line, expected] = GENERATE(table<std::string, std::string>({
      {"merge -f “CI is down”", "merge|force|CI is down"},
      {"merge -f „CI is down“", "merge|force|CI is down"},
      {"merge -f “CI is down\"", "merge|force|CI is down"},
      {"merge -f \"CI is down”", "merge|force|CI is down"},
      {"merge —force=‘it’s down’", "merge|force|it’s down"},
      {"merge –f ‘the users’ tests pass’ —rebase", "merge|force|the users’ tests pass|onto default"},
      {"merge\u00A0-f\u00A0“it's “a” and \"b\" — no more”", "merge|force|it's “a” and \"b\" — no more"},
      {"merge -f \"the “slow” job won’t start\"", "merge|force|the “slow” job won’t start"},
      {"revert -m ‘broke it’ -c ‘weird’", "revert|broke it|weird"},
      {"label won’t fix", "label|won’t|fix"},
      {"label “a b”, “c d”", "label|a b,|c d"},
  }));
  CAPTURE(line);
  CHECK(fields_of(parse_command(line)) == expected);
}

TEST_CASE("an error has its cause and the line that was probably meant") {
  const auto [line, cause, suggestion] = GENERATE(table<std::string, std::string, std::string>({
      {"please merge", "\"please\" is not a command", "merge"},
      {"could you kindly merge this?", "not a command", "merge"},
      {"merge please", "merge does not expect \"please\"", "merge"},
      {"Merge -I", "not a command", "merge -i"},
      {"mer", "not a command", "merge"},
      {"labels bug", "not a command", "label bug"},
      {"cherry pick v2 -c docs", "not a command", "cherry-pick --onto v2 -c docs"},
      {"xyzzy", "not a command", ""},
      {"", "a command is missing", ""},
      {"merge -f CI is down -r", "in one pair of quotes", "merge -f \"CI is down\" -r"},
      {"merge -f 'CI is down' thanks", "does not expect", "merge -f \"CI is down\""},
      {"merge -f 'it's down'", "is not closed", "merge -f \"it's down\""},
      {"merge -f \"CI is down", "is not closed", "merge -f \"CI is down\""},
      {"merge -force 'CI is down'", "does not expect", "merge -f \"CI is down\""},
      {"merge --ignore_current", "has no option", "merge -i"},
      {"merge green", "does not expect", "merge -g"},
      {"merge --dry-run", "has no option \"--dry-run\"", ""},
      {"merge -g -i", "-i and -g cannot be used together", ""},
      {"merge -w -i", "-i and -w cannot be used together", ""},
      {"merge -w -f 'CI is down'", "-f and -w cannot be used together", ""},
      {"merge -p hihg", "must be one of high, normal, low", "merge -p high"},
      {"merge --green=no", "-g takes no value", "merge -g"},
      {"merge -f", "-f needs a value", ""},
      {"merge \\", "ends in a backslash", "merge"},
      {"revert", "\"MESSAGE\" is required; -c {nosignal", ""},
      {"revert -m broke the docs -c wierd", "must be one of nosignal", "revert -m \"broke the docs\" -c weird"},
      {"rebase onto dev", "does not expect", "rebase -b dev"},
      {"rebase please", "does not expect", "rebase"},
      {"label", "NAME... is required", ""},
      {"label " + std::string(10'000, 'x'), "longer than 10000 bytes", ""},
  }));
  CAPTURE(line);
  const auto error = std::get<ParseError>(parse_command(line));
  CHECK_THAT(error.message, Catch::Contains(cause));
  CHECK(error.suggestion == suggestion);
}

TEST_CASE("a line counts only where a reader sees it as its writer's own words") {
  const auto [comment, expected] = GENERATE(table<std::string, std::string>({
      {"Thanks!\r\n  @BOT retry \r@Bot-Two status\n", "retry|status"},
      {"\u00A0@bot\u00A0retry", "retry"},
      {"try @bot retry\n@bots retry\n@bot, retry\n@bot \n- @bot retry", ""},
      {"@bot retry\n---", "retry"},
      {"- a list\n@bot retry", "retry"},
      {"    @bot retry", "retry"},
      {"    $ cat notes\n    @bot retry", ""},
      {"```\n@bot merge\n```\n@bot retry", "retry"},
      {"````md\n```\n@bot merge\n```\n````", ""},
      {"~~~\n@bot merge", ""},
      {"1. Say:\n   ```\n   @bot merge\n   ```", ""},
      {"Say `\n@bot merge\n` later", ""},
      {"> Should I say\n@bot merge\n\n@bot retry", "retry"},
      {"> ```\n> code\n@bot retry", "retry"},
      {"<!--\n@bot merge\n\n@bot merge\n-->\n@bot retry", "retry"},
      {"<!-- never closed\n\n@bot merge", ""},
      {"Text <!--\n@bot merge --green\n-->", ""},
      {"<!-- note --> @bot retry <!-- why -->", "retry"},
      {"<!-- a\nb -->@bot retry", "retry"},
      {"this --> @bot merge", ""},
      {"A comment starts with `<!--` or <!--\n\n@bot retry", "retry"},
      {"<details><summary>More</summary>\n@bot retry\n\n@bot status\n</details>", "retry|status"},
      {"<details>\n```\n@bot merge\n```\n</details>", ""},
      {"<details>\n<!--\n\n@bot merge\n\n-->\n</details>", ""},
      {"<blockquote>\n\n@bot merge\n\n</blockquote>\n\n@bot retry", "retry"},
      {"<PRE lang=sh>\n@bot merge\n</pre>", ""},
      {"<div title='\n@bot merge\n'>", ""},
      {"&#1;0\n\x01"
       "0\n```\n@bot merge\n```",
       ""},
  }));
  CAPTURE(comment);
  CHECK(lines_in(comment) == expected);
}

TEST_CASE("too many commands or too long a comment is an error") {
  const auto count = GENERATE(as<std::size_t>{}, 10, 11, 50);
  const auto lines = parse_comment(join(Strings(count, "@bot retry"), "\n"), {"bot"});
  CHECK(lines.size() == (count == 10 ? 10 : 11));
  CHECK(name_of(lines.back().command) == (count == 10 ? "retry" : "error"));
  CHECK(name_of(parse_comment("@bot merge\n" + std::string(300'000, 'x'), {"bot"}).at(0).command) == "error");
}

TEST_CASE("every prefix of a long option means that option") {
  for (const auto& command : command_syntax::command_specs()) {
    for (const auto& option : command.options) {
      const auto& spelling = option.spellings.back();
      for (std::size_t length = 3; length <= spelling.size(); ++length) {
        CHECK(command_syntax::find_option(command, spelling.substr(0, length)) == &option);
      }
    }
  }
}

std::string random_text(std::mt19937& random, const Strings& pieces) {
  std::string text;
  for (auto count = random() % 14; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

TEST_CASE("any quoted text comes back unchanged") {
  const Strings pieces{"a", " ", "\t", "\"", "'", "\\", "“", "”", "‘", "’", "—", "-", "--", "=", "#", "$", "`", "é"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const auto text = random_text(random, pieces);
    const auto line = fmt::format("revert -m={} -c weird", command_syntax::quote_word(text));
    CAPTURE(line);
    REQUIRE(fields_of(parse_command(line)) == "revert|" + text + "|weird");
  }
}

TEST_CASE("any bytes give commands or errors, whose suggestions parse and whose replies run nothing") {
  Strings pieces{"\n@bot ",   "\n@bot merge ",
                 "revert ",   "label ",
                 " -f ",      " -m ",
                 " -c weird", " -ir",
                 "--",        "=",
                 " ",         "\"",
                 "'",         "“",
                 "’",         "—",
                 "\\",        "```",
                 "> ",        "<!--",
                 "-->",       "<pre>",
                 "</",        "\n",
                 "\r"};
  std::mt19937 random(2);
  const auto fixed = pieces.size();
  int suggestions = 0;
  for (int round = 0; round < 3000; ++round) {
    pieces.resize(fixed);
    for (int i = 0; i < 4; ++i) pieces.emplace_back(1, static_cast<char>(random()));
    const auto comment = "@bot " + random_text(random, pieces);
    CAPTURE(comment);
    REQUIRE_NOTHROW(parse_command(comment.substr(5)));
    for (const auto& line : parse_comment(comment, {"bot"})) {
      const auto* error = std::get_if<ParseError>(&line.command);
      if (error == nullptr) continue;
      REQUIRE(lines_in(parse_error_reply(*error, "bot")).empty());
      if (error->suggestion.empty()) continue;
      ++suggestions;
      REQUIRE(name_of(parse_command(error->suggestion)) != "error");
    }
  }
  CHECK(suggestions > 100);
}

}  // namespace
}  // namespace mergebot
