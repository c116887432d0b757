// The real program on a real Gitea. Each case has its own bot and repository.

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <catch2/catch.hpp>

#include "demo/bot_process.hpp"
#include "forges/worlds.hpp"
#include "http/url.hpp"

namespace mergebot::forges {
namespace {

using Catch::Contains;

constexpr const char* rule_with_lint =
    "- {name: All, patterns: ['*'], approved_by: [carol, acme/core], mandatory_checks_name: [lint]}";

/// Unless a case asks for rounds, only webhooks move the bot.
struct Served {
  explicit Served(const std::string& rounds = "1h", const std::string& account = who::bot, bool stores_policy = true,
                  const process::Environment& more = {})
      : bot(MERGEBOT_PROGRAM, directory.path(), settings_for(rounds, account, more)) {
    REQUIRE(eventually([&] { return bot.ready(); }));
    repo.api(
        who::owner, "POST", "/hooks",
        {{"type", "gitea"},
         {"active", true},
         {"events", Strings{"push", "delete", "issues", "pull_request", "status", "workflow_run", "workflow_job"}},
         {"config", {{"url", bot.url() + "/webhook"}, {"secret", bot.webhook_secret()}, {"content_type", "json"}}}});
    if (!stores_policy) return;
    put("rules", rule_with_lint);
    put("settings", "merge: {method: push}");
  }

  static process::Environment settings_for(const std::string& rounds, const std::string& account,
                                           process::Environment settings) {
    settings.merge(gitea_server().bot_settings(account));
    settings["MERGEBOT_RECONCILE_INTERVAL"] = rounds;
    return settings;
  }

  void put(const std::string& what, const std::string& yaml) const {
    bot.put(fmt::format("/repos/{}/{}", repo.name(), what), yaml);
  }

  int green(const std::string& by, const std::string& file, const std::string& base = "main") {
    const int pull = repo.open_pull(by, "Add " + file, {{file, file + "\n"}}, base);
    repo.review(pull, who::owner);
    repo.set_status(repo.head(pull), "lint", "success");
    return pull;
  }

  /// `number` is where to look for the reason if it does not happen.
  void await(int number, const std::function<bool()>& happened) {
    const bool in_time = eventually(happened);
    INFO((in_time ? "" : repo.said(number) + bot.stop()));
    REQUIRE(in_time);
  }
  void await_reply(int number, const std::string& text, const std::string& by = who::bot) {
    INFO("waiting for: " << text);
    await(number, [&] { return contains(repo.said(number, by), text); });
  }
  void await_landing(int pull) {
    await(pull, [&] { return includes(repo.labels(pull), "Merged") && repo.pull(pull).at("state") == "closed"; });
  }

  testing::TemporaryDirectory directory;
  gitea_kit::Repo repo{gitea_server(), fresh_name()};
  demo::BotProcess bot;
};

std::string first_match(const std::string& text, const char* pattern) {
  std::string found;
  RE2::PartialMatch(text, pattern, &found);
  return found;
}

/// Sends a browser's cookies, and keeps those that it is given.
struct Visitor {
  http::Response send(const std::string& url, const std::string& form = {}) {
    http::Request request{form.empty() ? "GET" : "POST", url, {}, form};
    request.headers["Content-Type"] = "application/x-www-form-urlencoded";
    for (const auto& [name, value] : cookies) request.headers["Cookie"] += fmt::format("{}={}; ", name, value);
    auto response = client->send(request, {});
    static const RE2 cookie(R"((?:^|, )([\w-]+)=([^;]*))");
    re2::StringPiece given(http::header(response.headers, "Set-Cookie"));
    for (std::string name, value; RE2::FindAndConsume(&given, cookie, &name, &value);) cookies[name] = value;
    return response;
  }
  std::string follow(const std::string& url, const std::string& form = {}) {
    return http::resolve_url(url, http::header(send(url, form).headers, "Location")).value();
  }

  std::map<std::string, std::string> cookies;
  std::unique_ptr<http::Client> client = http::make_client({});
};

std::string form_field(const std::string& page, const char* name) {
  return first_match(page, fmt::format(R"x(name="{}" value="([^"]*)")x", name).c_str());
}

Visitor signed_in_through_gitea(const std::string& bot_url, const std::string& login) {
  const auto& gitea = gitea_server();
  Visitor at_bot;
  const auto authorize = at_bot.follow(at_bot.follow(bot_url + "/login/gitea"));
  Visitor at_gitea;
  at_gitea.send(gitea.url() + "/user/login", fmt::format("user_name={}&password={}", login, gitea.password()));
  auto answer = at_gitea.send(authorize);
  // Gitea asks each person for their consent only once.
  if (answer.status == 200) {
    std::string form = "granted=true";
    for (const char* field : {"_csrf", "client_id", "state", "scope", "redirect_uri"})
      form += fmt::format("&{}={}", field, http::percent_encode(form_field(answer.body, field)));
    answer = at_gitea.send(gitea.url() + "/login/oauth/grant", form);
  }
  REQUIRE(at_bot.send(std::string(http::header(answer.headers, "Location"))).status == 303);
  return at_bot;
}

}  // namespace

TEST_CASE_METHOD(Served, "a fork's PR waits for its check, lands, is picked and is reverted") {
  repo.commit(who::owner, "release", {{"version", "1\n"}});
  const int pull = repo.open_pull(who::outsider, "Fix a typo", {{"typo", "fixed\n"}});
  repo.set_status(repo.head(pull), "lint", "pending");
  repo.review(pull, who::writer, "APPROVED", "@mergebot merge");
  await_reply(pull, "Merge started");
  CHECK_FALSE(repo.file("main", "typo"));
  repo.set_status(repo.head(pull), "lint", "success");
  await_landing(pull);
  CHECK_THAT(repo.log().front(), Contains(fmt::format("{}/{}/pulls/{}", gitea_server().url(), repo.name(), pull)));

  repo.comment(pull, who::owner, "@mergebot cherry-pick --onto release -c docs");
  await_reply(pull, fmt::format("#{}", pull + 1));
  CHECK(repo.file(repo.head(pull + 1), "typo") == "fixed\n");

  repo.comment(pull, who::writer, "@mergebot revert -m \"breaks the nightly build\" -c nosignal");
  await(pull, [&] { return repo.labels(pull) == Strings{"Reverted"} && repo.pull(pull).at("state") == "open"; });
  CHECK_FALSE(repo.file("main", "typo"));
  CHECK_THAT(repo.said(pull), !Contains("GitHub"));
}

TEST_CASE_METHOD(Served, "each of Gitea's own methods merges, and can be reverted") {
  for (const std::string method : {"squash", "merge", "rebase"}) {
    INFO(method);
    put("settings", fmt::format("merge: {{method: {}}}", method));
    const int pull = green(who::writer, method);
    repo.comment(pull, who::writer, "@mergebot merge");
    await_landing(pull);
    CHECK(repo.pull(pull).at("merged") == true);
    CHECK(repo.file("main", method));
    repo.comment(pull, who::writer, "@mergebot revert -m \"breaks the nightly build\" -c nosignal");
    await(pull, [&] { return includes(repo.labels(pull), "Reverted"); });
    CHECK_FALSE(repo.file("main", method));
  }
}

TEST_CASE_METHOD(Served, "a fork's PR is rebased once its author allows it, and a stack lands whole") {
  const int forked = green(who::outsider, "forked");
  repo.commit(who::owner, "main", {{"other", "moved on\n"}});
  repo.comment(forked, who::writer, "@mergebot rebase");
  await_reply(forked, "maintainers");
  repo.api(who::outsider, "PATCH", fmt::format("/pulls/{}", forked), {{"allow_maintainer_edit", true}});
  repo.comment(forked, who::writer, "@mergebot rebase");
  await(forked, [&] { return repo.file(repo.head(forked), "other").has_value(); });

  const int lower = green(who::writer, "lower");
  const int upper = green(who::writer, "upper", "change-2");
  repo.comment(upper, who::writer, "@mergebot merge");
  await_landing(upper);
  await_landing(lower);
  CHECK_THAT(repo.log().at(1), Catch::StartsWith("Add lower"));
}

TEST_CASE_METHOD(Served, "labels are added by command, start CI, and block") {
  put("settings", "merge: {method: push}\nlabels: {blocking: [hold], ci_tags: ['ciflow/*']}");
  for (const char* name : {"hold", "ciflow/slow"})
    repo.api(who::owner, "POST", "/labels", {{"name", name}, {"color", "#000000"}});
  const int pull = green(who::writer, "a");
  repo.api(who::owner, "POST", fmt::format("/issues/{}/labels", pull), {{"labels", Strings{"ciflow/slow"}}});
  await(pull, [&] { return !repo.api(who::owner, "GET", "/tags").empty(); });
  repo.comment(pull, who::writer, "@mergebot label hold");
  await(pull, [&] { return includes(repo.labels(pull), "hold"); });
  repo.comment(pull, who::writer, "@mergebot merge");
  await_reply(pull, "Merge failed");
  CHECK_THAT(repo.said(pull), Contains("hold"));
}

TEST_CASE_METHOD(Served, "the queue lands the good PRs and ejects the bad one") {
  put("settings", "merge: {method: push}\nqueue: {enabled: true, checks: [lint]}");
  const std::vector pulls{green(who::writer, "one"), green(who::writer, "bad"), green(who::writer, "three")};
  repo.commit(who::owner, "main", {{"other", "moved on\n"}});
  for (const int pull : pulls) repo.comment(pull, who::owner, "@mergebot merge");
  std::map<Sha, bool> tested;
  await(pulls[2], [&] {
    for (const auto& [branch, tip] : repo.branches("mergebot/queue/")) {
      if (tested.emplace(tip, !repo.file(tip, "bad")).second)
        repo.set_status(tip, "lint", tested[tip] ? "success" : "failure");
    }
    return repo.file("main", "one") && repo.file("main", "three");
  });
  await_reply(pulls[1], "Merge failed");
  CHECK_FALSE(repo.file("main", "bad"));
  CHECK(tested[repo.tip("main")]);
}

TEST_CASE_METHOD(Served, "the queue lands a PR and a stack through the merge API") {
  put("settings", "queue: {enabled: true, checks: [lint]}");
  const int single = green(who::writer, "one");
  const int bottom = green(who::writer, "two");
  const int top = green(who::writer, "three", repo.pull(bottom).at("head").at("ref"));
  repo.commit(who::owner, "main", {{"other", "moved on\n"}});
  for (const int pull : {single, top}) repo.comment(pull, who::owner, "@mergebot merge");
  Sha whole;
  await(top, [&] {
    for (const auto& [branch, tip] : repo.branches("mergebot/queue/")) {
      if (repo.file(tip, "one") && repo.file(tip, "three")) whole = tip;
    }
    return !whole.empty();
  });

  repo.set_status(whole, "lint", "success");

  for (const int pull : {single, bottom, top}) {
    await_landing(pull);
    CHECK(repo.pull(pull).at("merged") == true);
  }
  CHECK(repo.file("main", "three"));
}

TEST_CASE_METHOD(Served, "Actions move the stable branch, and their logs tell whose failure it is") {
  put("settings",
      "merge: {method: push}\nci: {comment_interval: 100ms}\ntrunk: {stable_branch: stable, required: [pull]}");
  const int early = green(who::writer, "early");
  const Sha good = repo.commit(who::owner, "main", {{".gitea/workflows/pull.yml", pull_workflow}});
  repo.run_job("success");
  await(early, [&] { return repo.tip("stable") == good; });
  // Its head is older than the workflow, which will never run for it.
  repo.comment(early, who::owner, "@mergebot merge");
  await_landing(early);
  repo.run_job("success");
  const Sha last_good = repo.tip("main");
  put("rules", replace_all(rule_with_lint, "[lint]", "[pull / test]"));

  const std::string sum_fails = "FAILED tests/test_math.py::test_sum - assert 3 == 4";
  repo.commit(who::owner, "main", {{"broken", "sum\n"}});
  repo.run_job("failure", sum_fails);
  const int guilty = green(who::writer, "guilty");
  repo.run_job("failure", "FAILED tests/test_math.py::test_product - assert 6 == 7");
  await_reply(guilty, "test_product");
  repo.comment(guilty, who::owner, "@mergebot retry");
  await_reply(guilty, "Gitea does not let the bot run jobs again");

  const int innocent = green(who::writer, "innocent");
  repo.run_job("failure", sum_fails);
  repo.comment(innocent, who::owner, "@mergebot merge");
  await_landing(innocent);
  CHECK(repo.tip("stable") == last_good);
  CHECK_THAT(repo.said(guilty) + repo.said(innocent), !Contains("GitHub"));
}

TEST_CASE("a command that was written while the bot was down runs, under the files in .gitea") {
  Served s("1s", who::bot, false);
  s.repo.commit(who::owner, "main", {{".forgejo/merge_rules.yaml", rule_with_lint}});
  s.repo.commit(who::owner, "main", {{".gitea/mergebot.yaml", "merge: {method: push}\n"}});
  const int pull = s.green(who::outsider, "a");
  s.repo.comment(pull, who::owner, "@mergebot help");
  s.await_reply(pull, "merge");
  s.bot.stop();
  s.repo.comment(pull, who::owner, "@mergebot merge");

  const auto elsewhere = s.bot.run({"serve"}, {{"MERGEBOT_FORGE_URL", s.bot.url()}});
  CHECK(elsewhere.status == 1);
  CHECK_THAT(elsewhere.errors, Contains("belongs to another forge") && Contains(gitea_server().url()));

  s.bot.start();
  s.await_landing(pull);
  CHECK(s.repo.log().size() == 4);
  CHECK(s.repo.pull(pull).at("merged") == false);
}

TEST_CASE("the owner's settings are followed in .gitea, and a direct push is in the audit log") {
  const auto as_owner = [](const std::string& method, const std::string& path, const gitea_kit::Json& body = {}) {
    gitea_server().api(who::owner, method, path, body);
  };
  Served s;
  as_owner("POST", "/orgs/acme/repos", {{"name", ".github"}, {"default_branch", "main"}});
  const int first = s.green(who::writer, "a");
  s.repo.comment(first, who::owner, "@mergebot merge");
  s.await_landing(first);

  as_owner("POST", "/repos/acme/.github/contents/.gitea/mergebot.yaml",
           {{"content", gitea_kit::base64("merge: {title_pattern: '^fix: '}")}});
  const int second = s.green(who::writer, "b");
  s.repo.comment(second, who::owner, "@mergebot merge");
  s.await_reply(second, "title_pattern");
  as_owner("DELETE", "/repos/acme/.github");

  const auto pushed = s.repo.commit(who::writer, "main", {{"c", "c\n"}});
  const auto bypasses = [&] { return s.bot.run({"audit", "--all", "--bypasses"}).output; };
  s.await(second, [&] { return contains(bypasses(), pushed); });
  CHECK_THAT(bypasses(), Contains("bob  landed_outside"));
  CHECK(split_lines(bypasses()).size() == 1);
}

TEST_CASE("a bot with too few rights lands nothing, and names the right") {
  gitea_server().add_user("weak");
  Served s("1h", "weak");
  s.repo.api(who::owner, "PUT", "/collaborators/weak", {{"permission", "write"}});
  const int pull = s.green(who::outsider, "a");
  s.repo.comment(pull, who::owner, "@weak merge");
  s.await_reply(pull, "admin of the repository", "weak");
  CHECK_FALSE(s.repo.file("main", "a"));
  CHECK_THAT(s.bot.run({"doctor"}).output, Contains("FAIL  " + s.repo.name() + ": the bot is no admin"));
  const auto token = gitea_server().new_token("weak", {"read:repository", "read:user"});
  CHECK_THAT(s.bot.run({"doctor"}, {{"MERGEBOT_FORGE_TOKEN", token}}).output,
             Contains("lacks the scopes write:repository, write:issue, read:organization"));
}

TEST_CASE("doctor offers the webhook, and makes one that works") {
  gitea_server().add_user("solo");
  Served s("1h", "solo");
  s.repo.api(who::owner, "PUT", "/collaborators/solo", {{"permission", "admin"}});
  const int hook = s.repo.api(who::owner, "GET", "/hooks").at(0).at("id");
  s.repo.api(who::owner, "PATCH", fmt::format("/hooks/{}", hook), {{"events", Strings{"push"}}});
  CHECK_THAT(s.bot.run({"doctor"}).output, Contains("lacks the events") && Contains("--create-webhooks"));
  CHECK_THAT(s.bot.run({"doctor", "--create-webhooks"}).output, Contains("created its webhook"));
  CHECK_THAT(s.bot.run({"doctor"}).output, Contains("its webhook has every event"));
  CHECK(s.repo.api(who::owner, "GET", "/hooks").size() == 1);
  const int pull = s.green(who::outsider, "a");
  s.repo.comment(pull, who::owner, "@solo help");
  s.await_reply(pull, "merge", "solo");
}

TEST_CASE_METHOD(Served, "people sign in through Gitea, and their roles there say what they may read and edit") {
  for (const char* login : {"rita", "adam", "stella"}) gitea_server().add_user(login);
  repo.api(who::owner, "PATCH", "", {{"private", true}});
  repo.api(who::owner, "PUT", "/collaborators/rita", {{"permission", "read"}});
  repo.api(who::owner, "PUT", "/collaborators/adam", {{"permission", "admin"}});
  const int pull = green(who::writer, "a");
  repo.comment(pull, who::owner, "@mergebot help");
  await_reply(pull, "merge");
  const auto pages = fmt::format("{}/repos/{}", bot.url(), repo.name());
  const auto page = fmt::format("{}/pulls/{}", pages, pull);
  CHECK(Visitor().send(page).status == 404);
  CHECK_THAT(Visitor().send(bot.url() + "/login").body, Contains("Sign in with Gitea"));

  struct Rights {
    const char* login;
    int reading;
    int saving;
  };
  int version = 1;
  for (const auto& [login, reading, saving] :
       {Rights{"stella", 404, 404}, Rights{"rita", 200, 403}, Rights{who::writer, 200, 403}, Rights{"adam", 200, 303},
        Rights{who::owner, 200, 303}}) {
    const std::string person = login;
    INFO(person);
    auto visitor = signed_in_through_gitea(bot.url(), person);
    const auto overview = visitor.send(bot.url() + "/").body;
    CHECK_THAT(overview, Contains(">" + person + "<"));
    CHECK(contains(overview, repo.name()) == (reading == 200));
    CHECK(visitor.send(page).status == reading);

    const auto form = fmt::format("csrf={}&version={}&text=%23+by+{}", form_field(overview, "csrf"), version, person);
    const auto mark = form_field(visitor.send(pages + "/settings", form).body, "save");
    CHECK(visitor.send(pages + "/settings", fmt::format("{}&save={}", form, mark)).status == saving);
    if (saving == 303) ++version;
  }

  auto reader = signed_in_through_gitea(bot.url(), "rita");
  CHECK_THAT(reader.send(pages + "/settings").body,
             Contains("# by carol") && Contains("adam") && Contains("Version 3") && !Contains("Version 4"));
  CHECK_THAT(reader.send(page).body,
             Contains("Open on Gitea") && !Contains("GitHub") &&
                 Contains(fmt::format("{}/{}/pulls/{}", gitea_server().url(), repo.name(), pull)));
}

TEST_CASE("a branch that requires signatures takes a queued PR once the bot has a key") {
  const testing::TemporaryDirectory keys;
  const auto shell = [&](const std::string& script, const std::string& input = {}) {
    const auto result = process::run({.arguments = {"sh", "-ec", script},
                                      .environment = demo::with_path({}),
                                      .input = input,
                                      .directory = keys.path()});
    REQUIRE(result.succeeded());
    return result.output;
  };
  const bool signs = GENERATE(false, true);
  process::Environment signing;
  if (signs) {
    // Gitea trusts a key once its owner has signed a token with it.
    auto& server = gitea_server();
    const auto key =
        server.api(who::bot, "POST", "/user/keys",
                   {{"title", "signing"}, {"key", shell("ssh-keygen -q -t ed25519 -N '' -f key; cat key.pub")}});
    const auto token = server.send("GET", "/api/v1/user/gpg_key_token", server.signed_in_as(who::bot)).body;
    Visitor owner;
    owner.send(server.url() + "/user/login", fmt::format("user_name={}&password={}", who::bot, server.password()));
    const auto page = server.url() + "/user/settings/keys";
    const auto csrf = form_field(owner.send(page).body, "_csrf");
    owner.send(page, fmt::format("_csrf={}&type=verify_ssh&title=none&content=none&fingerprint={}&signature={}", csrf,
                                 http::percent_encode(key.at("fingerprint").get<std::string>()),
                                 http::percent_encode(shell("ssh-keygen -Y sign -n gitea -f key", token))));
    signing = {{"MERGEBOT_SIGNING_KEY_FILE", keys.path() / "key"},
               {"MERGEBOT_COMMITTER",
                fmt::format("Bot <{}>", server.api(who::bot, "GET", "/user").at("email").get<std::string>())}};
  }
  Served served("1h", who::bot, true, signing);
  auto& repo = served.repo;
  served.put("settings", "merge: {method: push}\nqueue: {enabled: true, checks: [lint]}");
  const int pull = served.green(who::writer, "one");
  repo.commit(who::owner, "main", {{"other", "moved on\n"}});
  repo.api(who::owner, "POST", "/branch_protections",
           {{"rule_name", "main"}, {"enable_push", true}, {"require_signed_commits", true}});
  repo.comment(pull, who::owner, "@mergebot merge");
  served.await(pull, [&] { return !repo.branches("mergebot/queue/").empty(); });
  repo.set_status(repo.branches("mergebot/queue/").begin()->second, "lint", "success");

  served.await_reply(pull, signs ? "Merged" : "MERGEBOT_SIGNING_KEY_FILE");
  CHECK(repo.file("main", "one").has_value() == signs);
  CHECK(repo.api(who::owner, "GET", "/branches/main").at("commit").at("verification").at("verified") == signs);
}

}  // namespace mergebot::forges
