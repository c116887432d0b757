#include "engine/policy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "config/documents.hpp"
#include "engine/documents.hpp"
#include "engine/merging.hpp"
#include "store/audit.hpp"

namespace mergebot::engine {

struct ParsedPolicy {
  store::Document rules;
  store::Document settings;
  Policy policy;
};

struct RulesFile {
  Sha root;
  store::Document document;  // the defaults if there is no file
  std::string unreadable;    // why not even its text could be had
};

namespace {

using store::DocumentKind;

constexpr std::array<std::string_view, 3> rules_paths{".github/merge_rules.yaml", ".github/merge_rules.yml",
                                                      ".github/merge_rules.json"};

bool same_content(const store::Document& left, const store::Document& right) {
  return left.source == right.source && left.text == right.text;
}

std::shared_ptr<const Policy> parsed_policy(Services& services, store::RepoId repo, const store::Document& rules,
                                            const store::Document& settings) {
  auto parsed = services.policies.find(repo);
  if (!parsed || !same_content(parsed->rules, rules) || !same_content(parsed->settings, settings)) {
    Policy policy{.settings = settings_of(settings)};
    try {
      policy.rules = rules_of(rules);
    } catch (const InputError& error) {
      policy.rules_error = error.what();
    }
    parsed = std::make_shared<const ParsedPolicy>(ParsedPolicy{rules, settings, std::move(policy)});
    services.policies.keep(repo, parsed);
  }
  return {parsed, &parsed->policy};
}

store::Document latest_of(Services& services, store::RepoId repo, DocumentKind kind) {
  return services.store.read([&](store::Db& db) { return store::latest_document(db, repo, kind); });
}

RulesFile read_rules_file(const Context& context, const Sha& root) {
  RulesFile file{.root = root};
  for (const auto path : rules_paths) {
    try {
      const auto bytes = context.mirror().read_file(root, std::string(path), config::max_document_bytes);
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

std::shared_ptr<const RulesFile> rules_file_at(const Context& context, const Sha& default_tip) {
  auto file = context.services.rules_files.find(context.repo.id);
  if (!file || file->root != default_tip) {
    if (!context.mirror().fetch({default_tip})) throw TransientError("the default branch's tip cannot be fetched yet");
    file = std::make_shared<const RulesFile>(read_rules_file(context, default_tip));
    context.services.rules_files.keep(context.repo.id, file);
  }
  return file;
}

}  // namespace

std::shared_ptr<const Policy> stored_policy(Services& services, store::RepoId repo) {
  return parsed_policy(services, repo, latest_of(services, repo, DocumentKind::rules),
                       latest_of(services, repo, DocumentKind::settings));
}

bool follows_rules_file(const Context& context) {
  return latest_of(context.services, context.repo.id, DocumentKind::rules).source != store::from_admin;
}

std::shared_ptr<const Policy> policy_at(const Context& context, const Sha& default_tip) {
  if (!follows_rules_file(context)) return stored_policy(context.services, context.repo.id);
  const auto file = rules_file_at(context, default_tip);
  const auto settings = latest_of(context.services, context.repo.id, DocumentKind::settings);
  if (file->unreadable.empty()) return parsed_policy(context.services, context.repo.id, file->document, settings);
  return std::make_shared<const Policy>(Policy{.rules_error = file->unreadable, .settings = settings_of(settings)});
}

void store_rules_file(const Context& context, const Sha& default_tip) {
  if (!follows_rules_file(context)) return;
  auto document = rules_file_at(context, default_tip)->document;
  context.write([&](const Transaction& tx) {
    const auto latest = store::latest_document(tx.db, tx.repo, DocumentKind::rules);
    if (latest.source == store::from_admin || same_content(latest, document)) return;
    document.version = latest.version + 1;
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

std::string rules_file_error(const Context& context, const Sha& tree) {
  const auto file = read_rules_file(context, tree);
  if (!file.unreadable.empty()) return file.unreadable;
  try {
    static_cast<void>(rules_of(file.document));
    return {};
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace mergebot::engine
