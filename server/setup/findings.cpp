#include "server/setup/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mergebot::server::setup {
namespace {

Strings missing_grants(const github::Grants& held, const github::Grants& needed) {
  Strings missing;
  for (const auto& [name, level] : needed.permissions) {
    const auto found = held.permissions.find(name);
    if (found == held.permissions.end() || (level == "write" && found->second == "read")) {
      missing.push_back(fmt::format("the permission {} ({})", name, level));
    }
  }
  for (const auto& event : needed.events) {
    if (!includes(held.events, event)) missing.push_back("the event " + event);
  }
  return missing;
}

std::string remedy_for_delivery(int status) {
  if (status == 401) return "Give the App and the service the same webhook secret";
  if (status == 0 || status >= 500) return "Check that the service runs and that GitHub can reach its public URL";
  return "Set the App's webhook URL to the public URL and /webhook, with no redirect or sign-in in front of it";
}

bool rule_stops(const std::string& rule, MergeMethod method) {
  if (rule == "update" || rule == "merge_queue") return true;
  if (method == MergeMethod::merge) return rule == "required_linear_history";
  if (method == MergeMethod::rebase) return rule == "required_signatures";
  return method == MergeMethod::push &&
         includes({"pull_request", "required_status_checks", "required_signatures", "required_deployments"}, rule);
}

}  // namespace

std::string line_of(const Finding& finding) {
  const char* mark = finding.health == Health::ok ? "ok" : finding.health == Health::warning ? "warn" : "FAIL";
  std::string text = finding.text;
  if (text.ends_with('.')) text.pop_back();
  if (!finding.remedy.empty()) text += ". " + finding.remedy;
  return one_line(fmt::format("{:<4}  {}: {}.", mark, finding.subject, text));
}

Finding judge_clock(std::optional<Duration> lead) {
  if (!lead) return {Health::warning, "clock", "GitHub's answer has no date to compare with", "Check the proxy"};
  const auto seconds = std::chrono::abs(std::chrono::duration_cast<std::chrono::seconds>(*lead)).count();
  if (seconds <= 10) return {Health::ok, "clock", "within 10 s of GitHub's"};
  // An App's signed tokens allow for a minute.
  return {seconds < 60 ? Health::warning : Health::failure, "clock",
          fmt::format("{} s {} GitHub's", seconds, lead->count() > 0 ? "ahead of" : "behind"),
          "Turn on time synchronization, such as with `timedatectl set-ntp true`"};
}

Finding judge_app(const github::AppFacts& app, const github::Grants& needed) {
  const Strings missing = missing_grants(app.grants, needed);
  if (missing.empty()) return {Health::ok, "app", app.slug + " has every permission and event that it needs"};
  return {Health::failure, "app", fmt::format("{} lacks {}", app.slug, join(missing, ", ")),
          "Add what is missing under Permissions & events in the App's settings"};
}

Finding judge_installation(const github::InstallationFacts& installation, const github::Grants& needed) {
  const std::string subject = "installation on " + installation.account;
  if (installation.suspended) {
    return {Health::failure, subject, "it is suspended", "Unsuspend it in that account's settings, under GitHub Apps"};
  }
  github::Grants wanted = needed;
  if (installation.personal) wanted.permissions.erase("members");  // only organizations have any
  const Strings missing = missing_grants(installation.grants, wanted);
  if (missing.empty()) return {Health::ok, subject, "it has every permission and event"};
  return {Health::failure, subject, "it lacks " + join(missing, ", "),
          "Once the App asks for them, accept its request in that account's settings, under GitHub Apps"};
}

Finding judge_token(const github::TokenFacts& token) {
  const std::string whose = "it belongs to " + token.login;
  if (!token.scopes) {
    return {Health::warning, "token", whose + ", and GitHub does not list what it may do",
            "Compare its permissions with those in docs/service.md"};
  }
  Strings held = *token.scopes;
  if (includes(held, "admin:org") || includes(held, "write:org")) held.emplace_back("read:org");
  Strings missing{"repo", "workflow", "read:org"};
  std::erase_if(missing, [&](const std::string& scope) { return includes(held, scope); });
  if (missing.empty()) return {Health::ok, "token", whose + ", and has every scope that it needs"};
  return {Health::failure, "token", whose + ", and lacks " + join(missing, ", "), "Add those scopes to the token"};
}

Finding judge_deliveries(const std::vector<github::DeliveryFacts>& deliveries) {
  const auto failed = [](const github::DeliveryFacts& delivery) { return delivery.status / 100 != 2; };
  auto recent = deliveries;
  // GitHub pings a new App before the set-up has its secret.
  std::erase_if(recent, [&](const auto& delivery) { return delivery.event == "ping" && delivery.status == 503; });
  if (recent.empty()) {
    return {Health::warning, "webhooks", "GitHub has delivered no event lately",
            "Comment on a pull request and look again; if nothing comes, make the App's webhook active"};
  }
  const auto failures = std::ranges::count_if(recent, failed);
  if (failures == 0) return {Health::ok, "webhooks", fmt::format("none of the last {} failed", recent.size())};
  const int status = std::ranges::find_if(recent, failed)->status;
  const bool still_failing = failed(recent.front());
  return {still_failing ? Health::failure : Health::warning, "webhooks",
          fmt::format("{} of the last {} failed, most recently with {}{}", failures, recent.size(),
                      status == 0 ? "no answer" : fmt::format("status {}", status),
                      still_failing ? "" : ", but the newest arrived"),
          remedy_for_delivery(status)};
}

Finding judge_branch(const std::string& repository, const github::BranchFacts& facts, MergeMethod method) {
  const std::string word(name_of(method));
  Strings faults;
  Strings doubts;
  Strings remedies;
  if (includes(facts.disabled_methods, word)) {
    faults.push_back(fmt::format("the repository does not allow `{}`", word));
    remedies.emplace_back("allow it under Pull Requests in the repository's settings");
  }
  for (const auto& rule : facts.rules) {
    const bool left_out =
        method != MergeMethod::push && !rule.merge_methods.empty() && !includes(rule.merge_methods, word);
    if ((!left_out && !rule_stops(rule.type, method)) || rule.may_bypass.value_or(false)) continue;
    const bool sure = rule.may_bypass.has_value();
    (sure ? faults : doubts)
        .push_back(
            fmt::format("the rule {} on {} {} `{}`", rule.type, facts.branch, sure ? "stops" : "may stop", word));
  }
  // Reading the details of a protection would take the Administration permission.
  if (facts.has_protection && method == MergeMethod::push) {
    doubts.push_back(fmt::format("the protection of {} may stop `push`", facts.branch));
  }
  if (faults.empty() && doubts.empty()) {
    return {Health::ok, repository, fmt::format("no rule in sight stops `{}` on {}", word, facts.branch)};
  }
  if (faults.size() + doubts.size() > remedies.size()) remedies.emplace_back("let the bot bypass the branch's rules");
  const Health health = faults.empty() ? Health::warning : Health::failure;
  faults.insert(faults.end(), doubts.begin(), doubts.end());
  return {health, repository, join(faults, "; "), "Change how it lands, or " + join(remedies, " and ")};
}

}  // namespace mergebot::server::setup
