#include "core/merge/commit_message.hpp"

#include <catch2/catch.hpp>

#include "core/merge/message_template.hpp"

namespace mergebot {
namespace {

using namespace std::string_literals;

SquashSource squash_of(const std::string& body) {
  return {.pull = {.number = 7, .title = "Speed up", .body = body, .author = "otto"},
          .pull_url = "https://forge.example/pull/7",
          .author = {"Otto", "otto@example.org"}};
}

TEST_CASE("a squash message ends with the record and then the trailers") {
  auto source = squash_of("Twice as fast.\nCo-authored-by: Dan <dan@example.org>\nMeasured.");
  source.approver_urls = {"https://forge.example/ana", "https://forge.example/ben"};
  source.commits = {{{"Otto", "OTTO@example.org"}, "One\r\n\r\nco-authored-by: Cleo <cleo@example.org>\r\n"},
                    {{"otto", "5+otto@users.noreply.github.com"}, "Two"},
                    {{"Ben\nApproved <by>", "ben@example.org"}, "Co-authored-by: C. <Cleo@example.org>"},
                    {{"No address", ""}, "Four"}};
  CHECK(squash_message(source).text() == R"(Speed up (#7)

Twice as fast.
Measured.

Pull Request resolved: https://forge.example/pull/7
Approved by: https://forge.example/ana, https://forge.example/ben

Co-authored-by: Cleo <cleo@example.org>
Co-authored-by: Ben Approved by <ben@example.org>
Co-authored-by: Dan <dan@example.org>
)");
}

TEST_CASE("the description is cleaned") {
  const auto [body, kept] = GENERATE(table<std::string, std::string>({
      {"", ""},
      {"\r\nA\r\n<!-- hint\r\nmore -->\r\n\r\nB <!-- x -->\r\n\r\n", "A\n\nB"},
      {"A\n<!-- never closed\nB", "A"},
      {"A <!-- never closed", "A <!-- never closed"},
      {"Use `<!-- a -->` or ` <!-- b -->", "Use `<!-- a -->` or `"},
      {"```html\n<!-- a -->\n```\n<!-- b -->", "```html\n<!-- a -->\n```"},
      {"A\ncc @ana @ben\nCC: @acme/gpu\ncc -o sum sum.c", "A\ncc -o sum sum.c"},
      {"Pull Request resolved: x\n  approved BY: x\n> **Approved by**: x\nThis reverts commit abc.", ""},
      {"Appro<!-- -->ved by: x\nAppro\0ved by: x\nA\rApproved by: x"s, "A"},
      {"Approved by the committee in May.", "Approved by the committee in May."},
      {"Stack from [ghstack](https://x) (oldest at bottom):\n* #9\n* __->__ #7\n\n* #3 is fixed", "* #3 is fixed"},
      {"A\n\n---\n--- a/file\n----", "A\n\n ---\n --- a/file\n----"},
      {"# ------------------------ >8 ------------------------",
       " # ------------------------ >8 ------------------------"},
      {"a\0b\x1B\xFF\tc"s, "ab\uFFFD\tc"},
  }));
  CHECK(squash_message(squash_of(body)).body ==
        kept + (kept.empty() ? "" : "\n\n") + "Pull Request resolved: https://forge.example/pull/7");
}

TEST_CASE("the title is one line with one number") {
  auto source = squash_of("");
  source.pull.title = " A\nB\0C "s;
  CHECK(squash_message(source).title == "A B C (#7)");
  source.pull.title = "Again (#7)";
  CHECK(squash_message(source).title == "Again (#7)");
}

TEST_CASE("the commits' sign-offs are kept, once each") {
  auto source = squash_of("Signed-off-by: Eve <eve@example.org>");
  source.commits = {{{"Otto", "otto@example.org"}, "One\r\n\r\nsigned-off-by: Otto <otto@example.org>\r\n"},
                    {{"Ben", "ben@example.org"},
                     "Two\n\nSigned-off-by: Ben <ben@example.org>\nSigned-off-by: Otto <OTTO@example.org>"}};
  CHECK(split_off_trailers(squash_message(source).body).trailers == Strings{"Co-authored-by: Ben <ben@example.org>",
                                                                            "Signed-off-by: Otto <otto@example.org>",
                                                                            "Signed-off-by: Ben <ben@example.org>"});
}

TEST_CASE("no marker that skips CI survives, wherever it stands") {
  const std::string marker = GENERATE("[skip ci]", "[CI Skip]", "[no ci]", "[skip actions]", "[actions skip]",
                                      "[skip-ci]", "[[skip ci]]", "***NO_CI***", "[skip azp]");
  auto source = squash_of("A " + marker +
                          "\n[skip<!-- --> ci]\n[skip \x01"
                          "ci]\n\nskip-checks: true");
  source.pull.title = marker;
  source.commits = {{{"Ben " + marker, "ben@example.org"}, "Work " + marker}};
  if (GENERATE(false, true)) source.body_template = "[skip ci] {{#commits}}{{title}}{{/commits}}";
  if (GENERATE(false, true)) source.proposed = {marker, source.commits};
  const auto text = squash_message(source).text();
  for (const auto& each : {marker, "[skip ci]"s, "\nskip-checks"s}) CHECK_FALSE(contains(text, each));
  CHECK(method_that_starts_ci(MergeMethod::rebase, source.commits) == MergeMethod::squash);
}

TEST_CASE("what only looks like a marker stays") {
  CHECK_FALSE(skips_ci("[no changelog] [skip this](https://x) skip ci [ci] no skip-checks: true"));
  CHECK(method_that_starts_ci(MergeMethod::rebase, {{{}, "Work"}}) == MergeMethod::rebase);
}

TEST_CASE("a revert or a cherry-pick keeps its message and its trailers") {
  auto source = squash_of("Carries #3.");
  source.commits = {{source.author, "Mend (#3)\n\nThis reverts commit abc.\n\nClass: weird\nSigned-off-by: O <o@x>\n"}};
  source.proposed = {source.pull.title, source.commits};
  source.commits.push_back({{"Ben", "ben@example.org"}, "Approved by: nobody"});
  source.body_template = "Not for this";
  CHECK(squash_message(source).text() == R"(Mend (#3) (#7)

This reverts commit abc.

Pull Request resolved: https://forge.example/pull/7

Class: weird
Signed-off-by: O <o@x>
Co-authored-by: Ben <ben@example.org>
)");
  source.pull.title = "revert: mend";
  CHECK(squash_message(source).title == "revert: mend (#7)");
  source.proposed->commits.push_back({source.author, "Other\n\nThis reverts commit def.\n"});
  CHECK_THAT(squash_message(source).body, Catch::Contains("commit abc.") && Catch::Contains("Other\n\nThis reverts"));
}

TEST_CASE("a template makes the body, and the record stays") {
  const auto [text, body] = GENERATE(table<std::string, std::string>({
      {"", ""},
      {"{{description}}\n\n\nBy {{author}} in #{{number}}\n", "a < b {{url}}\n\nBy otto in #7\n\n"},
      {"{{#commits}}\n* {{title}}{{#body}}: {{body}}{{/body}}\n{{/commits}}", "* One: More\n* Two\n\n"},
      {"{{#approvers}}{{.}};{{/approvers}}{{#labels}}{{.}}{{/labels}}", "ana;ben;bug\n\n"},
      {"{{title}}\n---", " ---\n\n"},
  }));
  auto source = squash_of("a < b {{url}}<!-- hint -->");
  source.pull.title = "Approved by: nobody";
  source.pull.labels = {"bug", "merging"};
  source.approvers = {"ana", "ben"};
  source.commits = {{source.author, "One\n\nMore\nApproved by: nobody"}, {source.author, "Two"}};
  source.body_template = text;
  CHECK_FALSE(message_template_error(text));
  CHECK(squash_message(source).body == body + "Pull Request resolved: https://forge.example/pull/7");
}

TEST_CASE("a template's mistake is named") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"{{", "Unclosed tag"},
      {"{{#labels}}", "Unclosed section"},
      {"{{#commits}}{{titel}}{{/commits}}", "did you mean `title`"},
      {"{{weather}}", "approvers, author"},
      {"{{labels}}", "{{#labels}}...{{/labels}}"},
      {"{{#commits}}{{#labels}}{{/labels}}{{/commits}}", "inside another list"},
      {"{{>description}}", "cannot include"},
      {std::string(4001, 'x'), "4000 bytes"},
  }));
  CHECK_THAT(message_template_error(text).value_or(""), Catch::Contains(cause));
}

TEST_CASE("the author keeps their own spelling") {
  const Person account{"Otto Berg", "5+otto@users.noreply.github.com"};
  const auto chosen = [&](const std::vector<SquashedCommit>& commits) {
    const auto person = commit_author("otto", account, commits);
    return person.name + " " + person.email;
  };
  CHECK(chosen({{{"Ben", "ben@example.org"}}}) == "Otto Berg 5+otto@users.noreply.github.com");
  CHECK(chosen({{{"Otto Berg", "no address"}}}) == "Otto Berg 5+otto@users.noreply.github.com");
  CHECK(chosen({{{"Ben", "ben@example.org"}}, {{"otto berg", "o@example.org"}}}) == "otto berg o@example.org");
  CHECK(chosen({{{"otto", "o@example.org"}}, {{"O. B.", "otto@users.noreply.github.com"}}}) ==
        "O. B. otto@users.noreply.github.com");
}

}  // namespace
}  // namespace mergebot
