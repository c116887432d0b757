#include "core/merge/commit_message.hpp"

#include <catch2/catch.hpp>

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
