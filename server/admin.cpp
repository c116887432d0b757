#include "server/admin.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "config/documents.hpp"
#include "config/yaml.hpp"
#include "core/gate/gate.hpp"
#include "core/rules/simulation.hpp"
#include "policy/names.hpp"
#include "store/repos.hpp"

namespace mergebot::server {
namespace {

using store::DocumentKind;

Json describe_version(const store::Document& document) {
  const bool stored = document.version != 0;
  return {{"version", document.version},
          {"source", document.source},
          {"author", stored ? Json(document.author) : Json()},
          {"time", stored ? Json(format_time(document.created_at)) : Json()}};
}

Json describe_rules(const policy::RulesInForce& rules) {
  if (!rules.problem.empty()) return {{"rules", nullptr}, {"origin", rules.origin}, {"problem", rules.problem}};
  return {{"rules", config::rules_to_json(rules.rules)}, {"origin", rules.origin}};
}

Json describe_settings(const policy::SettingsInForce& settings) {
  Json described{{"settings", config::settings_to_json(settings.settings)}, {"origins", settings.origins}};
  if (!settings.problem.empty()) described["problem"] = settings.problem;
  return described;
}

Strings given_strings(const nlohmann::json& value, const std::string& field) {
  if (value.is_null()) return {};
  if (!value.is_array() || !std::ranges::all_of(value, &nlohmann::json::is_string)) {
    throw InputError(config::yaml::shown(field) + " must be a list of strings");
  }
  return value.get<Strings>();
}

const nlohmann::json& given_map(const nlohmann::json& value, std::string_view field) {
  if (!value.is_null() && !value.is_object()) throw InputError(fmt::format("`{}` must be an object", field));
  return value;
}

template <typename Value>
Value given_choice(const nlohmann::json& value, const std::string& field,
                   std::optional<Value> (*named)(std::string_view), std::string_view examples) {
  const auto found = value.is_string() ? named(value.get<std::string>()) : std::nullopt;
  if (!found) throw InputError(fmt::format("{} must be one of {}", config::yaml::shown(field), examples));
  return *found;
}

/// Other fields are allowed, so that a recorded case can be sent as it is; a misspelling would change the verdict.
void refuse_misspelt_facts(const nlohmann::json& facts) {
  const Strings fields{"files", "approvers", "teams", "roles", "checks", "force"};
  for (const auto& entry : facts.items()) {
    if (includes(fields, entry.key()) || entry.key().starts_with("rule")) continue;
    if (const auto near = nearest(entry.key(), fields)) {
      throw InputError(fmt::format("{} is not a field; did you mean `{}`?", config::yaml::shown(entry.key()), *near));
    }
  }
}

Simulation parse_simulation(std::string_view text) {
  nlohmann::json facts = parse_object(text);
  refuse_misspelt_facts(facts);
  if (!facts.contains("files")) throw InputError("`files` is missing: give the list of changed paths");
  Simulation simulation{given_strings(facts["files"], "files"), given_strings(facts["approvers"], "approvers")};
  for (const auto& team : given_map(facts["teams"], "teams").items()) {
    simulation.people.teams[team.key()] = given_strings(team.value(), "teams." + team.key());
  }
  for (const auto& role : given_map(facts["roles"], "roles").items()) {
    simulation.people.roles[role.key()] =
        given_choice(role.value(), "roles." + role.key(), role_named, "none, read, triage, write, maintain, admin");
  }
  for (const auto& check : given_map(facts["checks"], "checks").items()) {
    simulation.checks[check.key()] = given_choice(check.value(), "checks." + check.key(), outcome_named,
                                                  "success, skipped, neutral, pending, failure, cancelled, timed_out");
  }
  if (!facts["force"].is_null() && !facts["force"].is_boolean()) throw InputError("`force` must be true or false");
  simulation.force = facts["force"] == true;
  return simulation;
}

}  // namespace

Json describe_document(store::Store& store, const std::string& subject, DocumentKind kind, std::optional<int> version) {
  const auto warning = warning_if_unknown(store, subject);
  return store.read([&](store::Db& db) {
    auto layers = policy::layers_of(db, subject);
    auto& own = layers.top();
    if (version && *version != own[kind].version) {
      const auto found = store::document(db, own.id, kind, *version);
      if (!found) throw NotFound(fmt::format("{} has no version {} of its {}", subject, *version, name_of(kind)));
      own[kind] = *found;
    }
    const auto resolved = policy::resolve(db, layers);
    Json described = describe_version(own[kind]);
    described.update(kind == DocumentKind::rules ? describe_rules(resolved.rules)
                                                 : describe_settings(resolved.settings));
    described["notes"] = policy::notes_on(db, layers, resolved, kind);
    if (!warning.empty()) described["warning"] = warning;
    described["text"] = own[kind].text;
    return described;
  });
}

Json document_versions(store::Store& store, const std::string& repository, DocumentKind kind) {
  const auto history = store.read([&](store::Db& db) {
    const auto repo = store::repo_named(db, repository);
    return repo ? store::document_history(db, repo->id, kind) : std::vector<store::Document>();
  });
  return {{"versions", mapped(history, describe_version)}};
}

std::string warning_if_unknown(store::Store& store, const std::string& subject) {
  const bool known = store.read([&](store::Db& db) {
    const auto is_known = [&](const store::Repo& repo) {
      return repo.remote.id != 0 && (policy::is_owner(subject) || equals_ignoring_case(repo.remote.name, subject));
    };
    return std::ranges::any_of(store::repos_of(db, policy::owner_of(subject)), is_known);
  });
  if (known) return {};
  Strings names;
  for (const auto& repo : store.read(store::repos)) {
    if (repo.remote.id != 0) names.push_back(policy::is_owner(subject) ? repo.remote.owner() : repo.remote.name);
  }
  const auto near = nearest(subject, names);
  const auto what =
      policy::is_owner(subject) ? fmt::format("the owner {} (a repository is OWNER/NAME)", subject) : subject;
  return fmt::format("The bot does not know {}: it has had no webhook from there yet. {}", what,
                     near ? fmt::format("Did you mean {}?", *near) : "Check the name, and that the bot is installed.");
}

Json simulate_pull(store::Store& store, const std::string& repository, std::string_view facts,
                   const std::optional<Rules>& draft) {
  const Simulation simulation = parse_simulation(facts);
  const auto resolved = store.read([&](store::Db& db) { return policy::in_force(db, repository); });
  if (!draft && !resolved.rules.problem.empty()) throw InputError(resolved.rules.problem);
  const SimulatedVerdict result =
      simulate(simulation, draft.value_or(resolved.rules.rules), resolved.settings.settings);
  const bool ready = result.verdict == Readiness::ready;
  return {{"verdict", name_of(result.verdict)},
          {"rule", ready ? Json(result.rule) : Json()},
          {"why", ready ? Json() : Json(result.why)}};
}

}  // namespace mergebot::server
