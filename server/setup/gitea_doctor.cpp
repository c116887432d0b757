#include "server/setup/gitea_doctor.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "config/files.hpp"
#include "http/url.hpp"
#include "server/data_directory.hpp"

namespace mergebot::server::setup {
namespace {

constexpr const char* make_it_an_owner = "Add the bot's account to the organization's team Owners";

std::string fault_of_hook(const gitea::Hook& hook) {
  if (!hook.active) return "its webhook is not active";
  if (!hook.branch_filter.empty()) return "its webhook has a branch filter";
  return hook.missing_events.empty() ? "" : "its webhook lacks the events " + join(hook.missing_events, ", ");
}

bool is_internal(const std::string& url) {
  static const RE2 internal(R"([^.]*|.*\.(local|internal|lan|svc)|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+)");
  return RE2::FullMatch(http::parse_url(url).value().host, internal);
}

}  // namespace

std::vector<Finding> judge_rights(const gitea::RepositoryFacts& facts, MergeMethod method) {
  std::vector<Finding> findings;
  const auto add = [&](Health health, const std::string& text, const std::string& remedy) {
    findings.push_back({health, facts.name, text, remedy});
  };
  const std::string word(name_of(method));
  if (!facts.is_admin) {
    add(Health::failure, "the bot is no admin there, so it cannot see who may do what",
        fmt::format("{}, or make it a collaborator with the right Administrator", make_it_an_owner));
  }
  if (!facts.unreadable_teams.empty()) {
    add(Health::failure, "the bot cannot see who is in the teams " + join(facts.unreadable_teams, ", "),
        fmt::format("{}, or to those teams", make_it_an_owner));
  }
  if (facts.uses_actions && !facts.may_list_runs) {
    add(Health::warning, "the bot cannot list runs, so it reads no log and excuses no failure",
        "That takes Gitea 1.25 or later, and an account that is an owner of the repository or its organization");
  }
  if (includes(facts.disabled_methods, word)) {
    add(Health::failure, fmt::format("the repository does not allow `{}`", word),
        "Change `merge.method`, or allow it under Pull Requests in the repository's settings");
  }
  const bool pushes = method == MergeMethod::push;
  if (!facts.may_push) {
    add(pushes ? Health::failure : Health::warning,
        fmt::format("the bot may not push to {}, which {}", facts.default_branch,
                    pushes ? "`push` needs" : "stacks and reverts need"),
        "Add it to the allowlist for pushing in the branch's protection");
  }
  if (!pushes && !facts.may_merge) {
    add(Health::failure, "the bot may not merge into " + facts.default_branch,
        "Add it to the allowlist for merging in the branch's protection");
  }
  if (findings.empty()) add(Health::ok, fmt::format("the bot may land on {} by `{}`", facts.default_branch, word), "");
  return findings;
}

Finding judge_hooks(const gitea::RepositoryFacts& facts, const std::string& url) {
  std::string fault = "it has no webhook to " + url;
  for (const auto& hook : facts.hooks) {
    if (hook.url != url) continue;
    fault = fault_of_hook(hook);
    if (fault.empty()) return {Health::ok, facts.name, "its webhook has every event"};
  }
  if (!facts.is_admin) return {Health::warning, facts.name, "only an admin can see its webhooks"};
  return {Health::failure, facts.name, fault, "To create one, run `mergebot doctor --create-webhooks`"};
}

bool GiteaExamination::check_server() {
  const auto name = name_of(service.forge);
  report({Health::ok, name, fmt::format("{} is version {}", service.forge_url, inspector.version())});
  if (const auto missing = inspector.missing_scopes(); !missing.empty()) {
    report({Health::failure, "token", "it lacks the scopes " + join(missing, ", "),
            "Make a new token under Settings, Applications"});
    return false;
  }
  report({Health::ok, "token", fmt::format("it belongs to {}, and has every scope that it needs", inspector.login())});
  report({Health::warning, name, "its API cannot re-run or cancel a job, so the bot never does"});
  if (service.public_url.empty()) {
    report({Health::failure, "webhooks", "they can be neither checked nor created without this service's address",
            "Set MERGEBOT_PUBLIC_URL"});
  } else if (is_internal(service.public_url)) {
    report({Health::warning, "webhooks", fmt::format("by default {} delivers none to an internal address", name),
            fmt::format("Check that ALLOWED_HOST_LIST under [webhook] in its app.ini covers {}",
                        http::parse_url(service.public_url).value().host)});
  }
  return true;
}

std::vector<forge::Repository> GiteaExamination::repositories(const std::vector<forge::Repository>& heard_of) {
  auto all = inspector.repositories();
  for (const auto& repository : heard_of) {
    const auto is_it = [&](const forge::Repository& each) { return equals_ignoring_case(each.name, repository.name); };
    if (!repository.name.empty() && std::ranges::none_of(all, is_it)) all.push_back(repository);
  }
  std::erase_if(all, [&](const forge::Repository& each) {
    return !service.allowed_owners.empty() && !includes_ignoring_case(service.allowed_owners, each.owner());
  });
  if (all.empty()) report({Health::failure, "repositories", "the bot has access to none", make_it_an_owner});
  return all;
}

void GiteaExamination::check_repository(const std::string& name, MergeMethod method, bool create_webhook) {
  const auto facts = inspector.examine(name);
  for (const auto& finding : judge_rights(facts, method)) report(finding);
  if (service.public_url.empty()) return;
  const auto url = service.public_url + "/webhook";
  // A hook does not show its secret, so one that looks right is made afresh as well.
  const bool served_by_organization = std::ranges::any_of(facts.hooks, [&](const gitea::Hook& hook) {
    return hook.of_organization && hook.url == url && fault_of_hook(hook).empty();
  });
  if (!create_webhook || !facts.is_admin || served_by_organization) return report(judge_hooks(facts, url));
  const auto file = DataDirectory{service.data_dir}.webhook_secret();
  if (service.webhook_secret.empty() && !exists(file)) {
    return report({Health::failure, facts.name, "there is no webhook secret yet",
                   "Start `mergebot serve` first, and name its directory with --data-dir"});
  }
  inspector.create_webhook(facts, url,
                           service.webhook_secret.empty() ? config::read_secret(file) : service.webhook_secret);
  report({Health::ok, facts.name, "created its webhook to " + url});
}

}  // namespace mergebot::server::setup
