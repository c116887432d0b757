#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "core/rules/facts.hpp"
#include "store/documents.hpp"
#include "store/repos.hpp"

/// Which rules and settings serve a repository or an owner, and where each comes from. It asks only the database.
namespace mergebot::policy {

inline constexpr std::array document_kinds{store::DocumentKind::rules, store::DocumentKind::settings};

/// The newest documents of one subject, each stored by an admin or taken from a file.
struct Layer {
  std::string subject;
  store::RepoId id = 0;  // 0 if nothing is known of it
  store::Document rules;
  store::Document settings;

  [[nodiscard]] store::Document& operator[](store::DocumentKind kind);
  [[nodiscard]] const store::Document& operator[](store::DocumentKind kind) const;
  /// True unless an admin's version hides the file.
  [[nodiscard]] bool follows_file(store::DocumentKind kind) const { return (*this)[kind].source != store::from_admin; }
  /// Takes the file's text, if the file is followed.
  void follow(store::DocumentKind kind, const store::PolicyFile& file);

  bool operator==(const Layer&) const = default;
};

struct Layers {
  Layer owner;
  Layer repository;  // with an empty subject, for an owner's policy

  [[nodiscard]] Layer& top() { return repository.subject.empty() ? owner : repository; }
  [[nodiscard]] const Layer& top() const { return repository.subject.empty() ? owner : repository; }
  /// The layer that the repository's files belong to.
  [[nodiscard]] Layer& of_files();

  bool operator==(const Layers&) const = default;
};

[[nodiscard]] Layers layers_of(store::Db& db, std::string_view subject);
[[nodiscard]] Layers layers_of(store::Db& db, const store::Repo& repo);

struct RulesInForce {
  Rules rules;       // none if there is a problem
  std::string text;  // empty for the built-in rule
  std::string origin;
  std::string problem;
  Strings overruled;  // what the repository asks for in vain
};

struct SettingsInForce {
  Settings settings;                           // with a problem, from the last version that could be read
  std::map<std::string, std::string> origins;  // of the keys that some layer gives
  std::string problem;
  Strings overruled;
};

/// While either has a problem, nothing may land.
struct InForce {
  RulesInForce rules;
  SettingsInForce settings;
};

[[nodiscard]] InForce resolve(store::Db& db, const Layers& layers);
[[nodiscard]] InForce in_force(store::Db& db, std::string_view subject);
[[nodiscard]] Settings settings_of(store::Db& db, store::RepoId repo);
[[nodiscard]] Policy for_the_gate(InForce resolved);

/// Sentences on what is written somewhere and has no effect: hidden files and overruled keys.
[[nodiscard]] Strings notes_on(store::Db& db, const Layers& layers, const InForce& resolved, store::DocumentKind kind);

}  // namespace mergebot::policy
