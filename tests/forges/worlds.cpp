#include "forges/worlds.hpp"

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "gitea/gitea.hpp"
#include "github/github.hpp"

namespace mergebot::forges {
namespace {

sandbox::Files as_files(const Texts& texts) { return {texts.begin(), texts.end()}; }

}  // namespace

gitea_kit::Server& gitea_server() {
  const auto program = gitea_kit::find_program();
  if (!program) throw std::runtime_error(gitea_kit::how_to_get_gitea);
  static gitea_kit::Server server(*program);
  return server;
}

std::string fresh_name() {
  static int count = 0;
  return fmt::format("widgets-{}", ++count);
}

void Connected::open(const std::string& name) {
  project =
      forge->project(forge->project({.name = name}, forge::Urgency::landing)->repository(), forge::Urgency::landing);
}

OnSandbox::OnSandbox() {
  repo.set_role(who::owner, Role::admin);
  repo.set_role(who::writer, Role::write);
  site.set_team("acme/core", {who::writer});
  site.set_rate_limiting(false);
  forge =
      github::connect({.web_url = site.web_url(), .api_url = site.api_url(), .token = sandbox::GitHub::account_token()},
                      *client, clock);
  open(repo.name());
}

OnSandbox::~OnSandbox() { CHECK_THAT(site.traffic().mistakes(), Catch::Equals(Strings())); }

Sha OnSandbox::commit(const std::string& by, const std::string& branch, const Texts& files) {
  return repo.commit(branch, as_files(files), "Change", by);
}

int OnSandbox::open_pull(const std::string& by, const Texts& files) {
  return repo.open_pull({.author = by, .title = "Change", .files = as_files(files), .from_fork = by == who::outsider});
}

Sha OnSandbox::push_to(int pull, const std::string& by, const Texts& files) {
  const auto found = repo.pull(pull);
  return found.from_fork ? repo.push_to(pull, as_files(files)) : commit(by, found.head_branch, files);
}

void OnSandbox::set_status(const Sha& head, const std::string& context, Outcome outcome) {
  repo.set_status(head, context, outcome, who::owner);
}

void OnSandbox::protect_main(const std::string& required_check) {
  repo.protect("main", {.refuses_merges = true, .required_checks = {required_check}});
}

Sha OnSandbox::fail_on_main(const std::string& log) {
  auto head = commit(who::owner, "main", {{".github/workflows/pull.yml", pull_workflow}});
  const auto run = repo.start_run({.head = head, .jobs = {{"test", Outcome::failure, log}}});
  repo.add_artifact(run, "reports", {{"junit.xml", "<testsuite/>"}});
  return head;
}

OnGitea::OnGitea() { connect_as(who::bot); }

void OnGitea::connect_as(const std::string& login, const Strings& scopes) {
  project.reset();
  forge = gitea::connect({gitea_server().url(), gitea_server().new_token(login, scopes)}, *client, clock);
  open(repo.name());
}

Sha OnGitea::push_to(int pull, const std::string& by, const Texts& files) {
  return repo.commit(by, repo.pull(pull).at("head").at("ref"), files);
}

void OnGitea::review(int pull, const std::string& by, ReviewState state) const {
  repo.review(pull, by, state == ReviewState::approved ? "APPROVED" : "REQUEST_CHANGES");
}

void OnGitea::request_review(int pull, const std::string& of) const {
  repo.api(who::owner, "POST", fmt::format("/pulls/{}/requested_reviewers", pull), {{"reviewers", Strings{of}}});
}

void OnGitea::set_status(const Sha& head, const std::string& context, Outcome outcome) const {
  repo.set_status(head, context, outcome == Outcome::success ? "success" : "failure");
}

void OnGitea::protect_main(const std::string& required_check) const {
  repo.api(who::owner, "POST", "/branch_protections",
           {{"rule_name", "main"}, {"enable_status_check", true}, {"status_check_contexts", Strings{required_check}}});
}

Sha OnGitea::fail_on_main(const std::string& log) {
  auto head = commit(who::owner, "main", {{".gitea/workflows/pull.yml", pull_workflow}});
  repo.run_job("failure", log, {{"reports", "PK junit.xml"}});
  return head;
}

}  // namespace mergebot::forges
