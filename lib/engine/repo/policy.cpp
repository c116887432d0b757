#include "engine/repo/policy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "config/documents.hpp"
#include "engine/repo/merges.hpp"
#include "store/audit.hpp"

namespace mergebot::engine {

namespace {

using store::DocumentKind;

constexpr std::array<std::string_view, 3> rules_paths{".github/merge_rules.yaml", ".github/merge_rules.yml",
                                                      ".github/merge_rules.json"};

bool same_content(const store::Document& left, const store::Document& right) {
  return left.source == right.source && left.text == right.text;
}

RulesFile read_rules_file(git::Mirror& mirror, const Sha& root) {
  RulesFile file{.root = root};
  for (const auto path : rules_paths) {
    try {
      const auto bytes = mirror.read_file(root, std::string(path), config::max_document_bytes);
      if (!bytes) continue;
      file.document.text = config::decode_text(*bytes);
    } catch (const InputError& error) {
      file.unreadable = error.what();
    }
    file.document.source = store::from_repository;
    file.document.author = fmt::format("{} at {}", path, short_sha(root));
    break;
  }
  return file;
}

}  // namespace

Rules rules_of(const store::Document& document) {
  return document.source == store::from_defaults ? built_in_rules() : config::parse_rules(document.text);
}

Settings settings_of(const store::Document& document) { return config::parse_settings(document.text); }

std::shared_ptr<const Policy> Policies::parse(store::RepoId repo, const store::Document& rules,
                                              const store::Document& settings) {
  auto parsed = parsed_.find(repo);
  if (!parsed || !same_content(parsed->rules, rules) || !same_content(parsed->settings, settings)) {
    Policy policy{.settings = settings_of(settings)};
    try {
      policy.rules = rules_of(rules);
    } catch (const InputError& error) {
      policy.rules_error = error.what();
    }
    parsed = std::make_shared<const Parsed>(Parsed{rules, settings, std::move(policy)});
    parsed_.keep(repo, parsed);
  }
  return {parsed, &parsed->policy};
}

store::Document Policies::latest(store::RepoId repo, DocumentKind kind) {
  return store_.read([&](store::Db& db) { return store::latest_document(db, repo, kind); });
}

std::shared_ptr<const RulesFile> Policies::file_at(store::RepoId repo, git::Mirror& mirror, const Sha& default_tip) {
  auto file = files_.find(repo);
  if (!file || file->root != default_tip) {
    if (!mirror.fetch({default_tip})) throw TransientError("the default branch's tip cannot be fetched yet");
    file = std::make_shared<const RulesFile>(read_rules_file(mirror, default_tip));
    files_.keep(repo, file);
  }
  return file;
}

std::shared_ptr<const Policy> Policies::stored(store::RepoId repo) {
  return parse(repo, latest(repo, DocumentKind::rules), latest(repo, DocumentKind::settings));
}

std::shared_ptr<const Policy> Policies::at(const Repo& repo, git::Mirror& mirror, const Sha& default_tip) {
  if (!repo.follows_rules_file()) return stored(repo.id);
  const auto file = file_at(repo.id, mirror, default_tip);
  const auto settings = latest(repo.id, DocumentKind::settings);
  if (file->unreadable.empty()) return parse(repo.id, file->document, settings);
  return std::make_shared<const Policy>(Policy{.rules_error = file->unreadable, .settings = settings_of(settings)});
}

void Policies::follow_file(const Repo& repo, git::Mirror& mirror, const Sha& default_tip) {
  if (!repo.follows_rules_file()) return;
  auto document = file_at(repo.id, mirror, default_tip)->document;
  repo.write([&](const Transaction& tx) {
    const auto newest = store::latest_document(tx.db, tx.repo, DocumentKind::rules);
    if (newest.source == store::from_admin || same_content(newest, document)) return;
    document.version = newest.version + 1;
    document.created_at = tx.now;
    store::add_document(tx.db, tx.repo, DocumentKind::rules, document);
    const auto origin = document.source == store::from_defaults ? "the rules file is gone" : document.author;
    store::add_audit(
        tx.db, tx.repo,
        {.time = tx.now, .action = "rules_edited", .detail = fmt::format("version {}: {}", document.version, origin)});
    reconsider_all(tx);
  });
}

bool is_rules_file(std::string_view path) { return std::ranges::find(rules_paths, path) != rules_paths.end(); }

std::string rules_file_error(git::Mirror& mirror, const Sha& tree) {
  const auto file = read_rules_file(mirror, tree);
  if (!file.unreadable.empty()) return file.unreadable;
  try {
    static_cast<void>(rules_of(file.document));
    return {};
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace mergebot::engine
