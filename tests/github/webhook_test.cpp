#include "github/webhook.hpp"

#include <catch2/catch.hpp>

#include <tuple>
#include "rest/webhook.hpp"

#include "github/scripted_github.hpp"
#include "http/url.hpp"

namespace mergebot::testing {

using namespace std::chrono_literals;
using Catch::Contains;

using forge::PullAction;

namespace {

std::string payload_with(const std::string& fields) {
  return js("{" + fields + R"(, 'sender': {'login': 'cy'}, 'installation': {'id': 5},
      'repository': {'id': 7, 'full_name': 'acme/widgets', 'default_branch': 'main', 'pushed_at': 1800000000}})");
}

std::optional<forge::Event> deliver(const std::string& name, const std::string& body) {
  return github::parse_webhook(name, "application/json", body);
}

template <typename What>
What happened(const std::string& name, const std::string& fields) {
  return std::get<What>(deliver(name, payload_with(fields)).value().what);
}

std::string commented(const std::string& overrides) {
  return "'action': 'created', 'issue': {'number': 3}, 'comment': " + comment_json(5'000'000'000, overrides);
}

std::string nested_arrays(std::size_t depth, const std::string& core) {
  return std::string(depth, '[') + core + std::string(depth, ']');
}

}  // namespace

TEST_CASE("a signature is the HMAC-SHA256 of the body") {
  // RFC 4231, test case 2.
  const std::string body = "what do ya want for nothing?";
  const std::string signature = "sha256=5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843";
  CHECK(rest::sign("Jefe", body) == signature);
  CHECK(rest::signature_matches("Jefe", body, signature));
  CHECK_FALSE(rest::signature_matches("Jefe", body + " ", signature));
  CHECK_FALSE(rest::signature_matches({}, body, signature));
  for (const auto& wrong : {std::string(), signature.substr(0, 70), signature + "0", signature.substr(7)}) {
    CHECK_FALSE(rest::signature_matches("Jefe", body, wrong));
  }
}

TEST_CASE("a comment's event names its repository, sender and issue, as JSON or as a form") {
  const auto json = payload_with(commented("'user': null,"));
  const auto event = GENERATE(true, false)
                         ? deliver("issue_comment", json).value()
                         : github::parse_webhook("issue_comment", "Application/X-WWW-Form-Urlencoded; charset=utf-8",
                                                 "payload=" + http::percent_encode(json))
                               .value();
  CHECK(std::tie(event.repository.id, event.repository.name, event.repository.installation, event.sender) ==
        std::tuple(7, "acme/widgets", 5, "cy"));
  const auto& comment = std::get<forge::CommentCreated>(event.what).comment;
  CHECK(std::tie(comment.id, comment.issue, comment.author, comment.body) ==
        std::tuple(5'000'000'000, 3, "ghost", "@bot merge"));
}

TEST_CASE("broken characters do not cost a comment") {
  const auto [written, read] = GENERATE(table<std::string, std::string>({
      {R"(a\ud83d)", "a\uFFFD"},
      {R"(\uDE00\ud83d\ud83d\ude00z)", "\uFFFD\uFFFD\U0001F600z"},
      {R"(\\ud83d \ud83d\u0041)", "\\ud83d \uFFFDA"},
      {"cut \xff", "cut \uFFFD"},
      {R"(a\u0000b)", std::string("a\0b", 3)},
  }));
  CHECK(happened<forge::CommentCreated>("issue_comment", commented("'body': '" + written + "',")).comment.body == read);
}

TEST_CASE("a time may be a number") {
  const auto comment = happened<forge::CommentCreated>("issue_comment", commented("'created_at': 1800000000,")).comment;
  CHECK(comment.created_at == Instant(1'800'000'000s));
}

TEST_CASE("a pull request's actions are told apart") {
  const auto [name, action] = GENERATE(table<std::string, PullAction>({
      {"opened", PullAction::opened},
      {"reopened", PullAction::reopened},
      {"closed", PullAction::closed},
      {"synchronize", PullAction::pushed},
      {"edited", PullAction::edited},
      {"unlabeled", PullAction::unlabeled},
      {"ready_for_review", PullAction::other},
      {"converted_to_draft", PullAction::other},
  }));
  const auto change =
      happened<forge::PullChanged>("pull_request", "'action': '" + name + "', 'pull_request': " + pull_json(2));
  CHECK(change.action == action);
  CHECK(change.pull.head == sha_a);
  CHECK_FALSE(change.former_base);
}

TEST_CASE("a change names its label or its former base") {
  const auto pull = ", 'pull_request': " + pull_json(2);
  CHECK(happened<forge::PullChanged>("pull_request", "'action': 'labeled', 'label': {'name': 'go'}" + pull).label ==
        "go");
  const auto base =
      happened<forge::PullChanged>(
          "pull_request",
          "'action': 'edited', 'changes': {'base': {'ref': {'from': 'old'}, 'sha': {'from': '$B'}}}" + pull)
          .former_base.value();
  CHECK(std::tie(base.branch, base.tip) == std::tuple("old", sha_b));
}

TEST_CASE("a review is submitted only once") {
  const auto [action, state] = GENERATE(table<std::string, ReviewState>({{"submitted", ReviewState::approved},
                                                                         {"edited", ReviewState::approved},
                                                                         {"dismissed", ReviewState::dismissed}}));
  const auto change = happened<forge::ReviewChanged>("pull_request_review",
                                                     "'action': '" + action +
                                                         "', 'changes': {'body': {'from': 'x'}}, 'review': {'id': 1, "
                                                         "'state': 'approved', 'body': null}, 'pull_request': " +
                                                         pull_json(2));
  CHECK(change.submitted == (action == "submitted"));
  CHECK(change.review.state == state);
}

TEST_CASE("an issue that leaves the repository counts as closed") {
  const std::string action = GENERATE("labeled", "deleted", "transferred");
  const auto change = happened<forge::IssueChanged>("issues", "'action': '" + action + "', 'issue': " + issue_json(4));
  CHECK(change.issue.open == (action == "labeled"));
  CHECK(change.action == (action == "labeled" ? PullAction::labeled : PullAction::closed));
}

TEST_CASE("a push gives the branch and its tip, if it still has one") {
  const auto pushed = happened<forge::Pushed>("push", "'ref': 'refs/heads/release/1', 'after': '$A'");
  CHECK(std::tie(pushed.branch, pushed.after) == std::tuple("release/1", sha_a));
  CHECK(
      happened<forge::Pushed>("push", "'ref': 'refs/heads/x', 'after': '" + std::string(40, '0') + "'").after.empty());
}

TEST_CASE("only a finished check with a known good conclusion passes") {
  const auto [fields, outcome] = GENERATE(table<std::string, Outcome>({
      {"", Outcome::success},
      {"'status': 'waiting',", Outcome::pending},
      {"'conclusion': null,", Outcome::pending},
      {"'conclusion': 'failure',", Outcome::failure},
      {"'conclusion': 'timed_out',", Outcome::timed_out},
      {"'conclusion': 'skipped',", Outcome::skipped},
      {"'conclusion': 'novel',", Outcome::failure},
  }));
  const auto check =
      happened<CheckRun>("check_run", "'action': 'completed', 'check_run': " + check_run_json(1, fields));
  CHECK(check.outcome == outcome);
  CHECK((check.completed_at == Instant()) == (outcome == Outcome::pending));
}

TEST_CASE("runs, statuses and renames are read") {
  CHECK(happened<WorkflowRun>("workflow_run",
                              "'action': 'requested', 'workflow_run': " + workflow_run_json(1, "'name': null,"))
            .name == ".github/workflows/pull.yml");
  const auto status = happened<CommitStatus>(
      "status",
      "'id': 1, 'sha': '$A', 'context': 'cla', 'state': 'pending', 'created_at': '2027-01-01T10:00:00+00:00'");
  CHECK(std::tie(status.head, status.creator, status.outcome) == std::tuple(sha_a, "cy", Outcome::pending));
  CHECK(std::holds_alternative<forge::RepositoryChanged>(
      deliver("repository", payload_with("'action': 'renamed'")).value().what));
}

TEST_CASE("an unused event needs to be no more than JSON") {
  const auto [name, body] = GENERATE(table<std::string, std::string>({
      {"star", "{'action': 'created'}"},
      {"workflow_job", "{'action': 'completed'}"},
      {"check_suite", "[]"},
      {"installation", "{'action': 5}"},
      {"", "null"},
      {"issue_comment", "{'action': 'edited'}"},
      {"pull_request_review", "{'action': 'edited', 'changes': {}}"},
      {"issue_comment", "{'action': 'deleted'}"},
      {"pull_request", "{'action': 'assigned'}"},
      {"check_run", "{'action': 'rerequested'}"},
      {"push", "{'ref': 'refs/tags/v1'}"},
      {"ping", nested_arrays(64, "")},
      {"ping", nested_arrays(64, "1")},
  }));
  CHECK_FALSE(deliver(name, js(body)));
}

TEST_CASE("a bad delivery's error names the cause") {
  const auto [name, body, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"ping", "", "not JSON"},
      {"ping", "{} {}", "not JSON"},
      {"ping", "\xff\xfe", "not JSON"},
      {"ping", R"(["\ud8"])", "not JSON"},
      {"ping", "payload=%7B%7D", "not JSON"},
      {"ping", nested_arrays(65, ""), "deeper than 64"},
      {"ping", nested_arrays(65, "1"), "deeper than 64"},
      {"ping", nested_arrays(100'000, ""), "deeper than 64"},
      {"issue_comment", "[]", "the body is not an object"},
      {"issue_comment", "{}", "\"action\" is missing"},
      {"issue_comment", js("{" + commented("") + "}"), "\"repository.full_name\" is missing"},
      {"issue_comment", payload_with(commented("'id': 'one',")), "\"comment.id\" is not an integer"},
      {"push", payload_with("'ref': 'refs/heads/x', 'after': 'HEAD'"), "\"after\" is not a commit id"},
  }));
  CHECK_THROWS_AS(deliver(name, body), InputError);
  CHECK_THROWS_WITH(deliver(name, body), Contains(cause));
}

TEST_CASE("a form needs its payload") {
  CHECK_THROWS_WITH(github::parse_webhook("ping", "application/x-www-form-urlencoded", "load=1"), Contains("payload"));
}

}  // namespace mergebot::testing
