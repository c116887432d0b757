#include "engine/repo/policy.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/errors.hpp"
#include "config/documents.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/remote.hpp"
#include "policy/edits.hpp"
#include "policy/names.hpp"

namespace mergebot::engine {
namespace {

using store::DocumentKind;

constexpr Duration home_is_known_for = std::chrono::minutes(1);

/// Stands for the path of a file that may or may not exist.
constexpr const char* unseen_file = ".github/";

using NotedFiles = std::optional<PolicyFiles>;

NotedFiles noted_files(store::Db& db, const std::string& subject) {
  const auto row = store::repo_named(db, subject);
  const auto rules = row ? store::policy_file(db, row->id, DocumentKind::rules) : std::nullopt;
  if (!rules) return std::nullopt;
  return PolicyFiles{*rules, store::policy_file(db, row->id, DocumentKind::settings).value()};
}

void note_files(const Transaction& tx, const std::string& subject, const PolicyFiles& files) {
  bool changed = false;
  for (const auto kind : policy::document_kinds)
    changed |= policy::note_file(tx.db, subject, kind, files[kind], tx.now);
  if (changed) announce_policy_change(tx, subject);
}

/// Reads again if another task has noted files meanwhile, since either reading could be the newer.
template <typename Read>
void read_and_note(const Repo& repo, const std::string& subject, Read read) {
  for (bool noted = false; !noted;) {
    const auto before = repo.read([&](store::Db& db) { return noted_files(db, subject); });
    const PolicyFiles files = read(before);
    noted = files == before || repo.write([&](const Transaction& tx) {
      if (noted_files(tx.db, subject) != before) return false;
      note_files(tx, subject, files);
      return true;
    });
  }
}

/// A repository that is hidden from the bot looks deleted, and must not take its policy with it.
PolicyFiles lost_files(PolicyFiles files, const std::string& owner) {
  const auto cause = fmt::format(
      "the bot can no longer read that repository; give it access again, or run `mergebot rules unset {0}` and "
      "`mergebot settings unset {0}`",
      owner);
  for (auto* file : {&files.rules, &files.settings}) {
    const bool was_seen = !file->path.empty() && file->path != unseen_file;
    *file = was_seen ? store::PolicyFile{.path = file->path, .unreadable = cause} : store::PolicyFile{};
  }
  return files;
}

/// The repository exists, so it may hold either file.
PolicyFiles withheld_files(PolicyFiles files, const std::string& cause) {
  for (auto* file : {&files.rules, &files.settings}) {
    *file = {.path = file->path.empty() ? unseen_file : file->path, .unreadable = cause};
  }
  return files;
}

bool same_settings(const Policy& left, const Policy& right) {
  return &left == &right || config::settings_to_json(left.settings) == config::settings_to_json(right.settings);
}

/// Why the file could not serve its layer; empty if it could, or if there is none.
std::string fault_of_file(store::Db& db, const std::string& subject, DocumentKind kind, const store::PolicyFile& file) {
  if (file.path.empty() || !file.unreadable.empty()) return file.unreadable;
  try {
    static_cast<void>(policy::try_out(db, subject, kind, file.text));
    return {};
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

void announce_policy_change(const Transaction& tx, std::string_view subject) {
  for (const auto id : policy::governed_by(tx.db, subject)) {
    const Transaction governed{tx.db, id, tx.now, tx.listener, tx.delivery};
    reconsider_all(governed);
    governed.announce(PolicyChanged{});
  }
}

policy::Layers Policies::layers_of(const store::Repo& repo) {
  return store_.read([&](store::Db& db) { return policy::layers_of(db, repo); });
}

std::shared_ptr<const Policy> Policies::parse(store::RepoId repo, const policy::Layers& layers) {
  auto parsed = parsed_.find(repo);
  if (!parsed || parsed->layers != layers) {
    auto resolved = store_.read([&](store::Db& db) { return policy::resolve(db, layers); });
    parsed = std::make_shared<const Parsed>(Parsed{layers, policy::for_the_gate(std::move(resolved))});
    parsed_.keep(repo, parsed);
  }
  return {parsed, &parsed->policy};
}

std::shared_ptr<const PolicyFiles> Policies::files_at(std::int64_t forge_id, git::Mirror& mirror, const Sha& tip) {
  auto files = files_.find(forge_id);
  if (!files || files->rules.commit != tip) {
    if (!mirror.fetch({tip})) throw TransientError("the default branch's tip cannot be fetched yet");
    files = std::make_shared<const PolicyFiles>(read_policy_files(mirror, tip, forge_.site()));
    files_.keep(forge_id, files);
  }
  return files;
}

std::shared_ptr<const Policy> Policies::stored(const store::Repo& repo) { return parse(repo.id, layers_of(repo)); }

std::shared_ptr<const Policy> Policies::as_of(const store::Repo& repo) {
  const auto known = revisions_.find(repo.id);
  if (known && known->revision == repo.revision && known->name == repo.remote.name) return known->policy;
  auto policy = stored(repo);
  revisions_.keep(repo.id, std::make_shared<const Revision>(Revision{repo.remote.name, repo.revision, policy}));
  return policy;
}

bool Policies::is_known(const Repo& repo) {
  return repo.read([&](store::Db& db) {
    auto layers = policy::layers_of(db, repo);
    return std::ranges::all_of(std::array{&layers.owner, &layers.of_files()}, [&](const policy::Layer* layer) {
      return !layer->follows_file(DocumentKind::settings) || store::policy_file(db, layer->id, DocumentKind::settings);
    });
  });
}

std::shared_ptr<const Policy> Policies::at(const Repo& repo, git::Mirror& mirror, const Sha& default_tip,
                                           forge::Urgency urgency) {
  auto layers = layers_of(repo);
  auto& layer = layers.of_files();
  for (const auto kind : policy::document_kinds) {
    if (layer.follows_file(kind)) layer.follow(kind, (*files_at(repo.remote.id, mirror, default_tip))[kind]);
  }
  auto policy = parse(repo.id, layers);
  if (urgency == forge::Urgency::landing && !same_settings(*policy, repo.policy())) {
    follow_files(repo, mirror, default_tip);
    throw TransientError("the settings have just changed");
  }
  return policy;
}

void Policies::judge_change(const Repo& repo, git::Mirror& mirror, const Sha& before, const Sha& after,
                            PullFacts& facts) {
  auto& change = facts.policy_change = {};
  if (facts.target != facts.default_branch || after.empty() || std::ranges::none_of(facts.files, is_policy_file))
    return;
  const auto site = forge_.site();
  const auto was = read_policy_files(mirror, before, site);
  const auto files = read_policy_files(mirror, after, site);
  for (const auto& path : policy_paths(DocumentKind::settings, site)) {
    if (includes(facts.files, path)) change.guarded.push_back(path);
  }
  const bool changes_settings = !change.guarded.empty();
  repo.read([&](store::Db& db) {
    auto layers = policy::layers_of(db, repo);
    auto& layer = layers.of_files();
    // The rules in force need not cover the new file, which would take their place unseen.
    const bool displaces = was.rules.path.empty()
                               ? layer.follows_file(DocumentKind::rules) && !layers.owner.rules.text.empty()
                               : !includes(facts.files, was.rules.path);
    if (displaces && files.rules.path != was.rules.path) change.guarded.push_back(files.rules.path);
    if (layer.follows_file(DocumentKind::rules) &&
        (files.rules.path != was.rules.path || includes(facts.files, files.rules.path))) {
      change.rules_error = fault_of_file(db, layer.subject, DocumentKind::rules, files.rules);
    }
    if (!changes_settings) return;
    change.settings_error = fault_of_file(db, layer.subject, DocumentKind::settings, files.settings);
    layer.follow(DocumentKind::settings, files.settings);
    change.mends_settings = policy::resolve(db, layers).settings.problem.empty();
  });
}

void Policies::follow_files(const Repo& repo, git::Mirror& mirror, const Sha& default_tip) {
  const auto& name = repo.remote.name;
  if (name.empty()) return;
  const auto subject = policy::is_home(name) ? policy::owner_of(name) : name;
  read_and_note(repo, subject,
                [&](const NotedFiles& /*before*/) { return *files_at(repo.remote.id, mirror, default_tip); });
}

/// Throws forge::Refused if the repository is missing or withheld. Nothing if it has no commits.
std::optional<PolicyFiles> Policies::read_owners_files(const Repo& repo, forge::Urgency urgency) {
  const auto name = policy::home_of(repo.remote.name);
  const auto key = lower(repo.remote.owner());
  const auto known = homes_.find(key);
  const bool is_fresh = known && known->repository && repo.now() < known->asked_at + home_is_known_for;
  const auto home =
      is_fresh ? *known->repository
               : forge_.project({.name = name, .installation = repo.remote.installation}, urgency)->repository();
  // The forge follows a repository to its new name.
  if (!equals_ignoring_case(home.name, name)) throw forge::Refused(forge::Cause::not_found, "it was renamed");
  const auto project = forge_.project(home, urgency);
  std::optional<PolicyFiles> files;
  if (const auto tip = project->branch_tip(home.default_branch)) {
    files = *files_at(home.id, *mirrors_.open(std::to_string(home.id), remote_of(*project, name)), *tip);
  }
  if (!is_fresh) homes_.keep(key, std::make_shared<const Home>(Home{home, repo.now()}));
  return files;
}

void Policies::look_at_home(const Repo& repo, forge::Urgency urgency) {
  const auto owner = repo.remote.owner();
  if (owner.empty()) return;
  read_and_note(repo, owner, [&](const NotedFiles& noted) {
    const auto before = noted.value_or(PolicyFiles{});
    try {
      return read_owners_files(repo, urgency).value_or(lost_files(before, owner));
    } catch (const forge::Refused& refusal) {
      auto files = refusal.cause() == forge::Cause::not_found ? lost_files(before, owner)
                                                              : withheld_files(before, refusal.what());
      homes_.keep(lower(owner),
                  std::make_shared<const Home>(Home{.asked_at = repo.now(), .polled = files != PolicyFiles{}}));
      return files;
    }
  });
}

void Policies::follow_owner(const Repo& repo, forge::Urgency urgency) {
  const auto known = homes_.find(lower(repo.remote.owner()));
  if (!known || (known->polled && repo.now() >= known->asked_at + home_is_known_for)) {
    look_at_home(repo, urgency);
  }
}

bool Policies::refresh(const Repo& repo, forge::Refs& refs, git::Mirror& mirror, forge::Urgency urgency) {
  const auto layers = layers_of(repo);
  if (layers.owner.follows_file(DocumentKind::settings) || layers.owner.follows_file(DocumentKind::rules)) {
    look_at_home(repo, urgency);
  }
  const auto& name = repo.remote.name;
  if (!name.empty() && !policy::is_home(name) && layers.repository.follows_file(DocumentKind::settings)) {
    read_and_note(repo, name, [&](const NotedFiles& before) {
      // The default branch may just have been renamed.
      const auto tip = refs.branch_tip(repo.remote.default_branch);
      return tip ? *files_at(repo.remote.id, mirror, *tip) : before.value_or(PolicyFiles{});
    });
  }
  return !same_settings(*stored(repo), repo.policy());
}

}  // namespace mergebot::engine
