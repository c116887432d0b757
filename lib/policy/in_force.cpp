#include "policy/in_force.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/errors.hpp"
#include "config/documents.hpp"
#include "config/layers.hpp"
#include "core/model/pull.hpp"
#include "policy/names.hpp"

namespace mergebot::policy {
namespace {

using store::Document;
using store::DocumentKind;

Layer layer_in_row(store::Db& db, std::string subject, store::RepoId id) {
  return {std::move(subject), id, store::latest_document(db, id, DocumentKind::rules),
          store::latest_document(db, id, DocumentKind::settings)};
}

Layer layer_named(store::Db& db, std::string subject) {
  const auto row = store::repo_named(db, subject);
  return row ? layer_in_row(db, std::move(subject), row->id) : Layer{std::move(subject)};
}

/// A file of OWNER/.github counts once, as the owner's.
bool has_own(const Layer& layer, DocumentKind kind) {
  const auto& source = layer[kind].source;
  return source == store::from_admin || (source == store::from_repository && !is_home(layer.subject));
}

std::string origin_of(const Layer& layer, const Document& document) {
  if (document.source == store::from_admin)
    return fmt::format("stored version {} of {}", document.version, layer.subject);
  return fmt::format("{} in {}", document.author, is_owner(layer.subject) ? home_of(layer.subject) : layer.subject);
}

config::Layered lay_document(const Settings& below, const Layer& layer, const Document& document) {
  if (!document.unreadable.empty()) throw InputError(document.unreadable);
  return config::lay_over(below, document.text,
                          is_owner(layer.subject) ? config::Level::owner : config::Level::repository);
}

/// Goes back through the versions until one can be read, so that a broken file takes no restriction away.
void lay_settings(store::Db& db, const Layer& layer, SettingsInForce& result) {
  if (!has_own(layer, DocumentKind::settings)) return;
  const auto note_problem = [&](const std::string& origin, std::string_view cause) {
    if (result.problem.empty()) result.problem = fmt::format("{}: {}", origin, cause);
  };
  int earlier = layer.settings.version;
  for (auto document = layer.settings;;) {
    const auto origin = origin_of(layer, document);
    try {
      auto layered = lay_document(result.settings, layer, document);
      result.settings = std::move(layered.settings);
      for (const auto& key : layered.keys) result.origins[key] = origin;
      for (const auto& each : layered.overruled) result.overruled.push_back(fmt::format("{}: {}", origin, each));
      if (!layered.misfits.empty()) note_problem(origin, join(layered.misfits, "\n"));
      return;
    } catch (const InputError& error) {
      note_problem(origin, error.what());
    }
    document = store::document(db, layer.id, DocumentKind::settings, earlier--).value_or(Document{});
  }
}

RulesInForce rules_of(const Layers& layers, const Settings& settings) {
  RulesInForce result{.origin = "built in"};
  const Layer* serving = has_own(layers.owner, DocumentKind::rules) ? &layers.owner : nullptr;
  if (const auto& own = layers.repository; has_own(own, DocumentKind::rules)) {
    if (config::is_locked(settings, "rules")) {
      result.overruled.push_back(origin_of(own, own.rules) + ": the owner has locked the `rules`");
    } else {
      serving = &own;
    }
  }
  if (serving == nullptr) {
    result.rules = built_in_rules();
    return result;
  }
  result.text = serving->rules.text;
  result.origin = origin_of(*serving, serving->rules);
  try {
    if (!serving->rules.unreadable.empty()) throw InputError(serving->rules.unreadable);
    result.rules = config::parse_rules(result.text);
  } catch (const InputError& error) {
    result.problem = fmt::format("{}: {}", result.origin, error.what());
  }
  return result;
}

}  // namespace

Document& Layer::operator[](DocumentKind kind) { return kind == DocumentKind::rules ? rules : settings; }

const Document& Layer::operator[](DocumentKind kind) const { return kind == DocumentKind::rules ? rules : settings; }

void Layer::follow(DocumentKind kind, const store::PolicyFile& file) {
  auto& document = (*this)[kind];
  const auto source = file.path.empty() ? store::from_defaults : store::from_repository;
  if (!follows_file(kind)) return;
  if (document.source == source && document.text == file.text && document.unreadable == file.unreadable) return;
  document.source = source;
  document.text = file.text;
  document.unreadable = file.unreadable;
  document.author = file.path.empty() || file.commit.empty() ? file.path : file.path + " at " + short_sha(file.commit);
}

Layer& Layers::of_files() { return is_home(repository.subject) ? owner : top(); }

Layers layers_of(store::Db& db, std::string_view subject) {
  return {layer_named(db, owner_of(subject)), is_owner(subject) ? Layer{} : layer_named(db, std::string(subject))};
}

Layers layers_of(store::Db& db, const store::Repo& repo) {
  // One that has lost its name to another still has its own documents.
  const auto& name = repo.remote.name;
  return {layer_named(db, owner_of(name)), layer_in_row(db, name.empty() ? "/" : name, repo.id)};
}

InForce resolve(store::Db& db, const Layers& layers) {
  InForce result;
  lay_settings(db, layers.owner, result.settings);
  lay_settings(db, layers.repository, result.settings);
  result.rules = rules_of(layers, result.settings.settings);
  return result;
}

InForce in_force(store::Db& db, std::string_view subject) { return resolve(db, layers_of(db, subject)); }

Settings settings_of(store::Db& db, store::RepoId repo) {
  auto layers = layers_of(db, store::repo(db, repo));
  layers.owner.rules = layers.repository.rules = {};
  return resolve(db, layers).settings.settings;
}

Policy for_the_gate(InForce resolved) {
  return {std::move(resolved.rules.rules), std::move(resolved.rules.problem), std::move(resolved.settings.settings),
          std::move(resolved.settings.problem)};
}

Strings notes_on(store::Db& db, const Layers& layers, const InForce& resolved, DocumentKind kind) {
  auto notes = kind == DocumentKind::rules ? resolved.rules.overruled : resolved.settings.overruled;
  for (auto& note : notes) note.insert(0, "Passed over: ");
  for (const Layer* layer : {&layers.repository, &layers.owner}) {
    const auto file = layer->follows_file(kind) ? std::nullopt : store::policy_file(db, layer->id, kind);
    if (!file || file->path.empty()) continue;
    notes.push_back(fmt::format("`{0}` in {1} is hidden by {2}; `mergebot {3} unset {4}` follows the file again",
                                file->path, is_owner(layer->subject) ? home_of(layer->subject) : layer->subject,
                                origin_of(*layer, (*layer)[kind]), name_of(kind), layer->subject));
  }
  return notes;
}

}  // namespace mergebot::policy
