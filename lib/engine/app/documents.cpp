#include "engine/app/documents.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "config/documents.hpp"
#include "engine/app/routing.hpp"
#include "engine/repo/merges.hpp"
#include "store/audit.hpp"
#include "store/repos.hpp"

namespace mergebot::engine {
namespace {

void check_document(store::DocumentKind kind, const store::Document& document) {
  if (kind == store::DocumentKind::rules) {
    static_cast<void>(rules_of(document));
  } else {
    static_cast<void>(settings_of(document));
  }
}

store::Document add_version(store::Store& store, const Edit& edit, std::string text, const std::string& note) {
  check_repository_name(edit.repository);
  store::Document added{.text = std::move(text),
                        .source = std::string(store::from_admin),
                        .author = edit.author,
                        .created_at = edit.time};
  check_document(edit.kind, added);
  const Transaction::Listener listener = route;
  store.write([&](store::Db& db) {
    const Transaction tx{db, store::reserve_repo(db, edit.repository), edit.time, listener};
    const int latest = store::latest_document(db, tx.repo, edit.kind).version;
    if (edit.expected_version && *edit.expected_version != latest) {
      throw StaleVersion(fmt::format("the {} are at version {}, not {}: read them again and redo your change",
                                     name_of(edit.kind), latest, *edit.expected_version));
    }
    added.version = latest + 1;
    store::add_document(db, tx.repo, edit.kind, added);
    store::add_audit(db, tx.repo,
                     {.time = edit.time,
                      .actor = edit.author,
                      .action = fmt::format("{}_edited", name_of(edit.kind)),
                      .detail = fmt::format("version {}{}", added.version, note)});
    reconsider_all(tx);
    tx.announce(PolicyChanged{});
  });
  return added;
}

}  // namespace

void check_repository_name(std::string_view name) {
  const auto is_part = [](std::string_view part) {
    constexpr std::size_t longest_part = 100;
    const auto lowered = lower(part);
    return !part.empty() && part.size() <= longest_part &&
           lowered.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") == std::string::npos;
  };
  const auto parts = split(name, "/");
  if (parts.size() != 2 || !std::ranges::all_of(parts, is_part)) {
    throw InputError(fmt::format("\"{}\" is not a repository's name: write OWNER/NAME", shorten(one_line(name), 250)));
  }
}

store::Document save_document(store::Store& store, const Edit& edit, std::string_view bytes) {
  return add_version(store, edit, config::decode_text(bytes), "");
}

store::Document roll_back_document(store::Store& store, const Edit& edit, int version) {
  auto earlier = store.read([&](store::Db& db) {
    const auto repo = store::repo_named(db, edit.repository);
    return repo ? store::document(db, repo->id, edit.kind, version) : std::nullopt;
  });
  if (!earlier) throw InputError(fmt::format("there is no version {} of the {}", version, name_of(edit.kind)));
  if (earlier->source == store::from_defaults) {
    throw InputError(fmt::format("version {} only records that the rules file was deleted", version));
  }
  return add_version(store, edit, std::move(earlier->text), fmt::format(": version {} again", version));
}

store::Document current_document(store::Store& store, std::string_view repository, store::DocumentKind kind) {
  return store.read([&](store::Db& db) {
    const auto repo = store::repo_named(db, repository);
    return repo ? store::latest_document(db, repo->id, kind) : store::Document{};
  });
}

}  // namespace mergebot::engine
