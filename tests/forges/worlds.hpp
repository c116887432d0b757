#pragma once

#include <memory>
#include <string>

#include "base/clock.hpp"
#include "forge/forge.hpp"
#include "gitea_kit/repo.hpp"
#include "sandbox/github.hpp"

/// The same people doing the same things on each forge, to a repository of their own. Both have the same verbs.
namespace mergebot::forges {

namespace who = gitea_kit::who;
using gitea_kit::eventually;
using gitea_kit::Texts;

/// Started when it is first asked for, and shared by all cases.
[[nodiscard]] gitea_kit::Server& gitea_server();
[[nodiscard]] std::string fresh_name();

constexpr const char* pull_workflow = R"(name: pull
on: {pull_request: {}, push: {branches: [main]}}
jobs:
  test: {runs-on: linux, steps: [{run: make test}]}
)";

struct Connected {
  SystemClock clock;
  std::unique_ptr<http::Client> client = http::make_client({});
  std::unique_ptr<forge::Forge> forge;
  std::unique_ptr<forge::Project> project;

  /// By its id, as the engine does.
  void open(const std::string& name);
};

struct OnSandbox : Connected {
  OnSandbox();
  ~OnSandbox();

  Sha commit(const std::string& by, const std::string& branch, const Texts& files);
  int open_pull(const std::string& by, const Texts& files);
  Sha push_to(int pull, const std::string& by, const Texts& files);
  void review(int pull, const std::string& by, ReviewState state) { repo.review(pull, by, state); }
  void request_review(int pull, const std::string& of) { repo.request_review(pull, of); }
  void comment(int number, const std::string& by, const std::string& body) { repo.comment(number, by, body); }
  void set_status(const Sha& head, const std::string& context, Outcome outcome);
  void protect_main(const std::string& required_check);
  void rename(const std::string& name) { repo.rename("acme/" + name); }
  /// A new commit on main, on which the job "pull / test" has failed and left the artifact "reports".
  Sha fail_on_main(const std::string& log);

  testing::TemporaryDirectory directory;
  sandbox::GitHub site{clock, directory.path(), {.bot_is_app = false}};
  sandbox::Repo& repo = site.create_repository("acme/widgets");
};

struct OnGitea : Connected {
  OnGitea();
  void connect_as(const std::string& login, const Strings& scopes = gitea_kit::bot_scopes);

  Sha commit(const std::string& by, const std::string& branch, const Texts& files) {
    return repo.commit(by, branch, files);
  }
  int open_pull(const std::string& by, const Texts& files) { return repo.open_pull(by, "Change", files); }
  Sha push_to(int pull, const std::string& by, const Texts& files);
  void review(int pull, const std::string& by, ReviewState state) const;
  void request_review(int pull, const std::string& of) const;
  void comment(int number, const std::string& by, const std::string& body) const { repo.comment(number, by, body); }
  void set_status(const Sha& head, const std::string& context, Outcome outcome) const;
  void protect_main(const std::string& required_check) const;
  void rename(const std::string& name) const { repo.api(who::owner, "PATCH", "", {{"name", name}}); }
  Sha fail_on_main(const std::string& log);

  gitea_kit::Repo repo{gitea_server(), fresh_name()};
};

}  // namespace mergebot::forges
